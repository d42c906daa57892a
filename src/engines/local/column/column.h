#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "fireline/value.h"

namespace fireline {

/// The rows of an array or map value within the column's children.
struct ItemRange {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;
};

/// How a type's values are stored. Few layouts keep the kernels few.
enum class Storage {
  kByte,     ///< `std::uint8_t`, 0 or 1: boolean. Also void and struct, where it is always 0.
  kInteger,  ///< `std::int64_t`: the integral types, date, timestamp and the intervals.
  kDouble,   ///< `double`: float (widened exactly) and double.
  kDecimal,  ///< `Int128`, unscaled.
  kText,     ///< `std::string_view`: string and binary.
  kRange,    ///< `ItemRange`: array and map.
};

Storage StorageOf(const Type& type);

/// Calls `visitor` with the `std::type_identity` of the type's storage.
template <class Visitor>
decltype(auto) VisitStorage(const Type& type, Visitor&& visitor) {
  switch (StorageOf(type)) {
    case Storage::kByte:
      return visitor(std::type_identity<std::uint8_t>{});
    case Storage::kInteger:
      return visitor(std::type_identity<std::int64_t>{});
    case Storage::kDouble:
      return visitor(std::type_identity<double>{});
    case Storage::kDecimal:
      return visitor(std::type_identity<Int128>{});
    case Storage::kText:
      return visitor(std::type_identity<std::string_view>{});
    case Storage::kRange:
      break;
  }
  return visitor(std::type_identity<ItemRange>{});
}

/// The values of one column for one batch of rows. Copies share their buffers, so write only to
/// a column that you have just allocated.
///
/// A null row still holds a harmless value of its storage type (never a dangling view), so a
/// kernel can run over every row without looking at `valid`.
struct Column {
  Type type;
  std::size_t rows = 0;
  /// One stored value a row or, with `dictionary`, one `std::uint32_t` code a row.
  std::shared_ptr<void> data;
  /// 1 where the row has a value and 0 where it is null. Absent when no row is null, and with
  /// `dictionary`, whose entries say which are null.
  std::shared_ptr<std::uint8_t[]> valid;
  /// An array's elements, a map's keys and values, or a struct's fields. All are flat, and a
  /// struct's fields are null where the struct is.
  std::vector<Column> children;
  /// The flat entries that the codes refer to, null being one of them. Batches that share
  /// entries share the pointer, so work on the entries can be done once.
  std::shared_ptr<const Column> dictionary;
  /// Keeps alive the text that this column made. Text that points into a reader's buffers or
  /// into another column lives as long as they do: for the batch.
  std::shared_ptr<const void> text_owner;

  /// A flat column with no nulls and no children, whose values are not yet set.
  static Column Allocate(Type type, std::size_t rows);
  /// A dictionary column whose codes are not yet set.
  static Column AllocateCodes(std::shared_ptr<const Column> entries, std::size_t rows);
  /// Each value must be null or have `type`.
  static Column FromValues(const Type& type, std::span<const Value> values);
  /// A dictionary column with the value as its one entry.
  static Column Constant(const Value& value, std::size_t rows);
  /// A flat column in which every row is null.
  static Column Nulls(const Type& type, std::size_t rows);

  template <class T>
  [[nodiscard]] std::span<const T> Values() const {
    return {static_cast<const T*>(data.get()), rows};
  }
  template <class T>
  std::span<T> MutableValues() {
    return {static_cast<T*>(data.get()), rows};
  }
  [[nodiscard]] std::span<const std::uint32_t> Codes() const { return Values<std::uint32_t>(); }

  /// For a flat column.
  [[nodiscard]] bool IsValid(std::size_t row) const { return !valid || valid[row] != 0; }
  /// The rows of the children that make up a row of a flat, nested column.
  [[nodiscard]] ItemRange ItemsOf(std::size_t row) const {
    if (type.id() == TypeId::kStruct) return {static_cast<std::uint32_t>(row), 1};
    return Values<ItemRange>()[row];
  }
  /// Gives the column a `valid` of its own, with every row valid, and returns it to be changed.
  std::span<std::uint8_t> AllocateValid();
  /// The same, but the rows that were null stay so.
  std::span<std::uint8_t> OwnValid();
  /// Makes a flat column null wherever `kept` is 0, and a struct's fields with it.
  void KeepOnly(std::span<const std::uint8_t> kept);

  /// The same values without a dictionary.
  [[nodiscard]] Column Flat() const;
  /// The given rows, in the given order. A dictionary column stays one.
  [[nodiscard]] Column Take(std::span<const std::uint32_t> selected) const;
  /// One cell, copied. Slow: for examples and results, not for scans.
  [[nodiscard]] Value At(std::size_t row) const;
};

}  // namespace fireline
