#include "engines/local/columnar/parquet_values.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <parquet/encoding.h>
#include <parquet/schema.h>

#include "core/calendar.h"
#include "engines/arrow/arrow_values.h"

namespace fireline {
namespace {

static_assert(std::endian::native == std::endian::little, "Parquet's lengths are read in place");

/// Lets the library undo the encoding, and `Convert` turn each value into our storage.
template <class Physical, class Convert>
class ConvertingDecoder : public ValueDecoder {
 public:
  ConvertingDecoder(const ParquetLeaf& leaf, Convert convert)
      : descriptor_(leaf.descriptor), convert_(std::move(convert)) {}

  void Start(parquet::Encoding::type encoding, int count,
             std::span<const std::uint8_t> bytes) override {
    if (!decoder_ || decoder_->encoding() != encoding) {
      decoder_ = parquet::MakeTypedDecoder<Physical>(encoding, descriptor_);
    }
    decoder_->SetData(count, bytes.data(), bytes.size());
  }

  bool Decode(Column& column, std::size_t first, std::size_t count) override {
    Stored* out = column.MutableValues<Stored>().data() + first;
    if constexpr (std::is_same_v<Convert, std::identity>) {
      return std::cmp_equal(decoder_->Decode(out, count), count);
    } else {
      if (count > capacity_) {
        raw_ = std::make_unique_for_overwrite<Raw[]>(count);
        capacity_ = count;
      }
      if (std::cmp_not_equal(decoder_->Decode(raw_.get(), count), count)) return false;
      std::transform(raw_.get(), raw_.get() + count, out, convert_);
      return true;
    }
  }

 private:
  using Raw = Physical::c_type;
  using Stored = std::remove_cvref_t<std::invoke_result_t<Convert, Raw>>;

  const parquet::ColumnDescriptor* descriptor_;
  Convert convert_;
  std::unique_ptr<parquet::TypedDecoder<Physical>> decoder_;
  std::unique_ptr<Raw[]> raw_;
  std::size_t capacity_ = 0;
};

template <class Physical, class Convert = std::identity>
std::unique_ptr<ValueDecoder> Converting(const ParquetLeaf& leaf, Convert convert = {}) {
  return std::make_unique<ConvertingDecoder<Physical, Convert>>(leaf, std::move(convert));
}

/// Reads a physical value as `Meant`, which may be narrower or unsigned, and stores that.
template <class Stored, class Meant = Stored>
struct StoreAs {
  Stored operator()(auto raw) const { return static_cast<Stored>(static_cast<Meant>(raw)); }
};

struct ViewByteArray {
  std::string_view operator()(parquet::ByteArray raw) const { return std::string_view(raw); }
};

/// Plain text is the bulk of most files, so it gets one pass from the page to our views.
class TextDecoder final : public ConvertingDecoder<parquet::ByteArrayType, ViewByteArray> {
 public:
  explicit TextDecoder(const ParquetLeaf& leaf) : ConvertingDecoder(leaf, {}) {}

  void Start(parquet::Encoding::type encoding, int count,
             std::span<const std::uint8_t> bytes) override {
    is_plain_ = encoding == parquet::Encoding::PLAIN;
    rest_ = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    if (!is_plain_) ConvertingDecoder::Start(encoding, count, bytes);
  }

  bool Decode(Column& column, std::size_t first, std::size_t count) override {
    if (!is_plain_) return ConvertingDecoder::Decode(column, first, count);
    const char* next = rest_.data();
    const char* const end = next + rest_.size();
    for (std::string_view& text : column.MutableValues<std::string_view>().subspan(first, count)) {
      std::uint32_t size = 0;
      if (std::cmp_less(end - next, sizeof size)) return false;
      std::memcpy(&size, next, sizeof size);
      next += sizeof size;
      if (std::cmp_less(end - next, size)) return false;
      text = {next, size};
      next += size;
    }
    rest_ = {next, end};
    return true;
  }

 private:
  bool is_plain_ = false;
  std::string_view rest_;
};

Int128 FromBigEndian(const std::uint8_t* bytes, std::size_t size) {
  Int128 value = size > 0 && bytes[0] >= 0x80 ? -1 : 0;
  for (std::size_t index = 0; index < size; ++index) value = value << 8 | bytes[index];
  return value;
}

/// Both halves are signed and the sum wraps around, as in Spark, whose writer relies on it for
/// far years. The library's own conversion takes them for unsigned.
std::int64_t Int96ToMicros(const parquet::Int96& raw, bool& nanoseconds_cut) {
  constexpr std::int64_t kJulianDayOf1970 = 2'440'588;
  const auto nanos = static_cast<std::int64_t>(std::uint64_t{raw.value[1]} << 32 | raw.value[0]);
  const std::int64_t days = static_cast<std::int32_t>(raw.value[2]) - kJulianDayOf1970;
  nanoseconds_cut |= nanos % 1000 != 0;
  return static_cast<std::int64_t>(Int128{days} * kMicrosPerDay + nanos / 1000);
}

bool IsUnsignedLeaf(const ParquetLeaf& leaf) {
  const parquet::LogicalType& logical = *leaf.descriptor->logical_type();
  return logical.is_int() && !static_cast<const parquet::IntLogicalType&>(logical).is_signed();
}

std::unique_ptr<ValueDecoder> MakeInt32Decoder(const ParquetLeaf& leaf) {
  using Physical = parquet::Int32Type;
  if (leaf.type.id() == TypeId::kDecimal) return Converting<Physical>(leaf, StoreAs<Int128>{});
  if (IsUnsignedLeaf(leaf)) {
    return Converting<Physical>(leaf, StoreAs<std::int64_t, std::uint32_t>{});
  }
  return Converting<Physical>(leaf, StoreAs<std::int64_t>{});
}

std::unique_ptr<ValueDecoder> MakeInt64Decoder(const ParquetLeaf& leaf, bool& nanoseconds_cut) {
  using Physical = parquet::Int64Type;
  if (IsUnsignedLeaf(leaf)) return Converting<Physical>(leaf, StoreAs<Int128, std::uint64_t>{});
  if (leaf.type.id() == TypeId::kDecimal) return Converting<Physical>(leaf, StoreAs<Int128>{});
  if (leaf.unit == arrow::TimeUnit::MICRO) return Converting<Physical>(leaf);
  return Converting<Physical>(leaf, [unit = leaf.unit, &nanoseconds_cut](std::int64_t raw) {
    nanoseconds_cut |= unit == arrow::TimeUnit::NANO && raw % 1000 != 0;
    return ToMicros(raw, unit);
  });
}

std::unique_ptr<ValueDecoder> MakeFixedLengthDecoder(const ParquetLeaf& leaf) {
  using Physical = parquet::FLBAType;
  const std::size_t size = leaf.descriptor->type_length();
  if (leaf.type.id() == TypeId::kDecimal) {
    return Converting<Physical>(leaf,
                                [size](parquet::FLBA raw) { return FromBigEndian(raw.ptr, size); });
  }
  return Converting<Physical>(leaf, [size](parquet::FLBA raw) {
    return std::string_view(reinterpret_cast<const char*>(raw.ptr), size);
  });
}

}  // namespace

bool ValueDecoder::Supports(const ParquetLeaf& leaf) {
  const parquet::LogicalType& logical = *leaf.descriptor->logical_type();
  const bool is_decimal_as_text = logical.is_decimal() && leaf.type.id() != TypeId::kDecimal;
  return !logical.is_null() && !logical.is_time() && !logical.is_float16() && !is_decimal_as_text;
}

std::unique_ptr<ValueDecoder> ValueDecoder::Make(const ParquetLeaf& leaf, bool& nanoseconds_cut) {
  switch (leaf.descriptor->physical_type()) {
    case parquet::Type::BOOLEAN:
      return Converting<parquet::BooleanType>(leaf, StoreAs<std::uint8_t>{});
    case parquet::Type::INT32:
      return MakeInt32Decoder(leaf);
    case parquet::Type::INT64:
      return MakeInt64Decoder(leaf, nanoseconds_cut);
    case parquet::Type::INT96:
      return Converting<parquet::Int96Type>(leaf, [&nanoseconds_cut](const parquet::Int96& raw) {
        return Int96ToMicros(raw, nanoseconds_cut);
      });
    case parquet::Type::FLOAT:
      return Converting<parquet::FloatType>(leaf, StoreAs<double>{});
    case parquet::Type::DOUBLE:
      return Converting<parquet::DoubleType>(leaf);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return MakeFixedLengthDecoder(leaf);
    default:
      if (leaf.type.id() != TypeId::kDecimal) return std::make_unique<TextDecoder>(leaf);
      return Converting<parquet::ByteArrayType>(
          leaf, [](parquet::ByteArray raw) { return FromBigEndian(raw.ptr, raw.len); });
  }
}

}  // namespace fireline
