#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/schema.h"
#include "fireline/read_options.h"
#include "fireline/value.h"

namespace fireline {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they are held");

/// Raise it when any stored type changes its fields or their meaning.
inline constexpr std::uint16_t kStateFormatVersion = 1;

/// A 128-bit hash.
using Digest = std::array<std::uint64_t, 2>;

/// Lists the fields of a stored type once, for both writing and reading: `visit(self.a, self.b)`.
template <class T>
struct Stored {
  static void Fields(auto& self, auto& visit) { T::Fields(self, visit); }
};

template <class T>
concept PlainNumber = (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) ||
                      std::is_scoped_enum_v<T> || std::is_same_v<T, Int128>;

class ByteWriter {
 public:
  static constexpr bool kReads = false;

  void operator()(const auto&... fields) { (Write(fields), ...); }

  std::string bytes;

 private:
  void WriteSize(std::size_t size);
  void Write(bool flag) { bytes += static_cast<char>(flag); }
  void Write(const std::string& text);
  void Write(const Type& type);
  void Write(const Value& value);

  template <class T>
  void Write(const T& field) {
    if constexpr (PlainNumber<T>) {
      bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
    } else {
      Stored<T>::Fields(field, *this);
    }
  }
  template <class T>
  void Write(const std::optional<T>& field) {
    Write(field.has_value());
    if (field) Write(*field);
  }
  template <class T, std::size_t kSize>
  void Write(const std::array<T, kSize>& items) {
    WriteItems(items);
  }
  template <class T>
  void Write(const std::vector<T>& items) {
    WriteSize(items.size());
    WriteItems(items);
  }
  template <class K, class V>
  void Write(const std::map<K, V>& entries) {
    WriteSize(entries.size());
    for (const auto& [key, value] : entries) (*this)(key, value);
  }
  template <class Items>
  void WriteItems(const Items& items) {
    using T = Items::value_type;
    if constexpr (PlainNumber<T>) {
      bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
    } else {
      for (const T& item : items) Write(item);
    }
  }
};

/// Reads what `ByteWriter` wrote. After a fault it reads nothing more.
class ByteReader {
 public:
  static constexpr bool kReads = true;

  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... fields) { (Read(fields), ...); }
  /// For what a type needs to be true of its fields.
  void Require(bool condition) { failed_ = failed_ || !condition; }
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] bool AtEnd() const { return rest_.empty(); }

 private:
  static constexpr int kMostDepth = 2'000;

  /// The number of items that follow, which the remaining bytes must be able to hold.
  std::size_t ReadSize(std::size_t least_item_bytes = 1);
  void ReadRaw(void* into, std::size_t size);
  void Read(bool& flag);
  void Read(std::string& text);
  void Read(Type& type);
  void Read(Value& value);

  template <class T>
  void Read(T& field) {
    if constexpr (PlainNumber<T>) {
      ReadRaw(&field, sizeof field);
    } else {
      Stored<T>::Fields(field, *this);
    }
  }
  template <class T>
  void Read(std::optional<T>& field) {
    if (Next<bool>()) field = Next<T>();
  }
  template <class T, std::size_t kSize>
  void Read(std::array<T, kSize>& items) {
    if constexpr (PlainNumber<T>) {
      ReadRaw(items.data(), sizeof items);
    } else {
      for (T& item : items) Read(item);
    }
  }
  template <class T>
  void Read(std::vector<T>& items) {
    if constexpr (PlainNumber<T>) {
      items.resize(ReadSize(sizeof(T)));
      ReadRaw(items.data(), items.size() * sizeof(T));
    } else {
      items.clear();
      Require(++depth_ <= kMostDepth);
      for (std::size_t left = ReadSize(); left > 0 && !failed_; --left) Read(items.emplace_back());
      --depth_;
    }
  }
  template <class K, class V>
  void Read(std::map<K, V>& entries) {
    for (std::size_t left = ReadSize(); left > 0 && !failed_; --left) {
      K key = Next<K>();
      if (!failed_) Read(entries.try_emplace(entries.end(), std::move(key))->second);
    }
  }
  template <class T>
  T Next() {
    T field{};
    Read(field);
    return field;
  }

  std::string_view rest_;
  int depth_ = 0;
  bool failed_ = false;
};

Digest DigestOfBytes(std::string_view bytes);

Digest DigestOf(const auto&... fields) {
  ByteWriter writer;
  writer(fields...);
  return DigestOfBytes(writer.bytes);
}

inline constexpr std::array<char, 4> kStateMagic = {'F', 'L', 'S', 'T'};

/// The fields between a header with the format's version, and a checksum.
std::string Seal(const auto&... fields) {
  ByteWriter writer;
  writer(kStateMagic, kStateFormatVersion, fields...);
  writer(DigestOfBytes(writer.bytes));
  return std::move(writer.bytes);
}

/// What lies between the header and the checksum, if both are right.
Result<std::string_view> SealedContent(std::string_view sealed);
/// In hexadecimal, as it was written; it names the content.
std::string ChecksumOf(std::string_view sealed);
std::unexpected<Error> DamagedBytes();

template <class T>
Result<T> Unseal(std::string_view sealed) {
  ByteReader reader(FIRELINE_TRY(SealedContent(sealed)));
  T content{};
  reader(content);
  if (reader.failed() || !reader.AtEnd()) return DamagedBytes();
  return content;
}

// Structured bindings stop the build when a struct gains a field that is not listed.

template <>
struct Stored<Field> {
  static void Fields(auto& self, auto& visit) { visit(self.name, self.type); }
};

template <>
struct Stored<ParsedCells> {
  static void Fields(auto& self, auto& visit) {
    auto& [type, has_misfits, variant] = self;
    visit(type, has_misfits, variant);
  }
};

template <>
struct Stored<SchemaColumn> {
  static void Fields(auto& self, auto& visit) {
    auto& [name, type, parsed] = self;
    visit(name, type, parsed);
  }
};

template <>
struct Stored<ReadOptions> {
  static void Fields(auto& self, auto& visit) {
    // A reader turns `text` into `types`.
    auto& [format, delimiter, quote, header, skip, encoding, decimal, thousands, date_format, nulls,
           types, text] = self;
    visit(format, delimiter, quote, header, skip, encoding, decimal, thousands, date_format, nulls,
          types);
  }
};

}  // namespace fireline
