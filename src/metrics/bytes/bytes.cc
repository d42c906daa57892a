#include "metrics/bytes/bytes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/decimal.h"

namespace fireline {
namespace {

constexpr std::size_t kHeaderBytes = sizeof kStateMagic + sizeof kStateFormatVersion;

Digest WrittenChecksum(std::string_view sealed) {
  Digest checksum{};
  if (sealed.size() >= sizeof checksum)
    std::memcpy(checksum.data(), sealed.data() + sealed.size() - sizeof checksum, sizeof checksum);
  return checksum;
}

}  // namespace

void ByteWriter::WriteSize(std::size_t size) {
  for (; size >= 0x80; size >>= 7) bytes += static_cast<char>(size | 0x80);
  bytes += static_cast<char>(size);
}

void ByteWriter::Write(const std::string& text) {
  WriteSize(text.size());
  bytes += text;
}

void ByteWriter::Write(const Type& type) {
  Write(static_cast<std::uint8_t>(type.id()));
  if (type.id() == TypeId::kDecimal)
    (*this)(static_cast<std::uint8_t>(type.precision()), static_cast<std::uint8_t>(type.scale()));
  if (!type.IsNested()) return;
  WriteSize(type.children().size());
  WriteItems(type.children());
}

void ByteWriter::Write(const Value& value) {
  const Type& type = value.type();
  (*this)(type, value.is_null());
  if (value.is_null()) return;
  if (type.IsNested()) {
    Write(value.items());
  } else if (type.IsFloating()) {
    Write(value.floating());
  } else if (type.id() == TypeId::kBoolean) {
    Write(value.boolean());
  } else if (type.id() == TypeId::kDecimal) {
    Write(value.unscaled());
  } else if (type.id() == TypeId::kString || type.id() == TypeId::kBinary) {
    Write(value.string());
  } else {
    Write(value.integer());
  }
}

std::size_t ByteReader::ReadSize(std::size_t least_item_bytes) {
  std::size_t size = 0;
  for (int shift = 0; shift < 63; shift += 7) {
    const std::size_t byte = Next<std::uint8_t>();
    size |= (byte & 0x7F) << shift;
    if (byte < 0x80) break;
  }
  Require(size <= rest_.size() / least_item_bytes);
  return failed_ ? 0 : size;
}

void ByteReader::ReadRaw(void* into, std::size_t size) {
  Require(size <= rest_.size());
  if (failed_ || size == 0) return;
  std::memcpy(into, rest_.data(), size);
  rest_.remove_prefix(size);
}

void ByteReader::Read(bool& flag) { flag = Next<std::uint8_t>() != 0; }

void ByteReader::Read(std::string& text) {
  const std::size_t size = ReadSize();
  text = rest_.substr(0, size);
  rest_.remove_prefix(size);
}

void ByteReader::Read(Type& type) {
  const auto number = Next<std::uint8_t>();
  Require(number <= std::to_underlying(TypeId::kStruct));
  if (failed_) return;
  const auto id = static_cast<TypeId>(number);
  if (id == TypeId::kDecimal) {
    const auto [precision, scale] = Next<std::array<std::uint8_t, 2>>();
    Require(precision <= kMaxDecimalPrecision && scale <= kMaxDecimalPrecision);
    if (!failed_) type = Type::Decimal(precision, scale);
  } else if (id == TypeId::kStruct) {
    type = Type::Struct(Next<std::vector<Field>>());
  } else if (id == TypeId::kArray || id == TypeId::kMap) {
    const auto children = Next<std::vector<Field>>();
    Require(children.size() == (id == TypeId::kMap ? 2 : 1));
    if (failed_) return;
    type = id == TypeId::kMap ? Type::Map(children[0].type, children[1].type)
                              : Type::Array(children[0].type);
  } else {
    type = id;
  }
}

void ByteReader::Read(Value& value) {
  const auto type = Next<Type>();
  if (Next<bool>() || type.id() == TypeId::kNull) {
    value = Value::Null(type);
  } else if (type.IsNested()) {
    value = Value::Nested(Next<std::vector<Value>>(), type);
  } else if (type.IsFloating()) {
    value = Value::Double(Next<double>(), type);
  } else if (type.id() == TypeId::kBoolean) {
    value = Value::Boolean(Next<bool>());
  } else if (type.id() == TypeId::kDecimal) {
    value = Value::Decimal(Next<Int128>(), type);
  } else if (type.id() == TypeId::kString || type.id() == TypeId::kBinary) {
    value = Value::String(Next<std::string>(), type);
  } else {
    value = Value::Integer(Next<std::int64_t>(), type);
  }
}

Digest DigestOfBytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

std::unexpected<Error> DamagedBytes() { return SourceError("the stored bytes are damaged"); }

Result<std::string_view> SealedContent(std::string_view sealed) {
  std::array<char, 4> magic{};
  std::uint16_t version = 0;
  ByteReader header(sealed);
  header(magic, version);
  if (magic != kStateMagic || sealed.size() < kHeaderBytes + sizeof(Digest)) return DamagedBytes();
  if (version != kStateFormatVersion) {
    return SourceError("the states are in format {}, and this version of Fireline reads format {}",
                       version, kStateFormatVersion);
  }
  const std::string_view covered = sealed.substr(0, sealed.size() - sizeof(Digest));
  if (DigestOfBytes(covered) != WrittenChecksum(sealed)) return DamagedBytes();
  return covered.substr(kHeaderBytes);
}

std::string ChecksumOf(std::string_view sealed) {
  const auto [low, high] = WrittenChecksum(sealed);
  return fmt::format("{:016x}{:016x}", high, low);
}

}  // namespace fireline
