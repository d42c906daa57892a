#include "engines/local/columnar/arrow_columns.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include <arrow/array.h>
#include <arrow/extension_type.h>

#include "engines/arrow/arrow_values.h"

namespace fireline {
namespace {

/// A column with the array's nulls and with `get(row)` elsewhere. Arrow promises nothing about
/// what a null slot holds, so those are not read.
template <class Stored, class Get>
Column FillFromArrow(const arrow::Array& array, const Type& type, Get get) {
  Column column = Column::Allocate(type, array.length());
  const std::span<Stored> values = column.MutableValues<Stored>();
  if (array.null_count() == 0) {
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = get(row);
    return column;
  }
  const std::span<std::uint8_t> valid = column.AllocateValid();
  for (std::size_t row = 0; row < values.size(); ++row) {
    valid[row] = arrow::bit_util::GetBit(array.null_bitmap_data(), array.offset() + row);
    values[row] = valid[row] != 0 ? get(row) : Stored{};
  }
  return column;
}

template <class Stored, class Raw>
Column NumbersFromArrow(const arrow::Array& array, const Type& type) {
  const Raw* raw = array.data()->GetValues<Raw>(1);
  return FillFromArrow<Stored>(array, type, [raw](std::size_t row) { return Stored{raw[row]}; });
}

template <class TextArray>
Column TextFromArrow(const arrow::Array& array, const Type& type) {
  const auto& texts = static_cast<const TextArray&>(array);
  return FillFromArrow<std::string_view>(array, type,
                                         [&](std::size_t row) { return texts.GetView(row); });
}

Column DecimalsFromArrow(const arrow::Array& array, const Type& type) {
  const auto& decimals = static_cast<const arrow::Decimal128Array&>(array);
  return FillFromArrow<Int128>(array, type, [&](std::size_t row) {
    Int128 unscaled = 0;  // Arrow aligns buffers to 8 bytes only.
    std::memcpy(&unscaled, decimals.GetValue(row), sizeof unscaled);
    return unscaled;
  });
}

/// For the types that are too rare to earn a loop of their own.
Column CellsFromArrow(const arrow::Array& array, const Type& type) {
  std::vector<Value> cells;
  cells.reserve(array.length());
  for (std::int64_t row = 0; row < array.length(); ++row) {
    cells.push_back(ValueFromArrow(array, row));
  }
  return Column::FromValues(type, cells);
}

Column WithNullEntry(const Column& entries) {
  if (entries.rows == 0) return Column::Nulls(entries.type, 1);
  std::vector<std::uint32_t> rows(entries.rows + 1, 0);
  std::iota(rows.begin(), rows.end() - 1, 0);
  std::vector<std::uint8_t> mask(rows.size(), 1);
  mask.back() = 0;
  Column extended = entries.Take(rows);
  extended.KeepOnly(mask);
  return extended;
}

}  // namespace

Column ArrowColumnConverter::Convert(const arrow::Array& array) {
  if (array.type_id() != arrow::Type::DICTIONARY) return ConvertFlat(array);
  return ConvertCodes(static_cast<const arrow::DictionaryArray&>(array));
}

Column ArrowColumnConverter::ConvertCodes(const arrow::DictionaryArray& array) {
  if (array.data()->dictionary != dictionary_) {
    entries_ = std::make_shared<Column>(WithNullEntry(ConvertFlat(*array.dictionary())));
    dictionary_ = array.data()->dictionary;
  }
  Column column = Column::AllocateCodes(entries_, array.length());
  const std::span<std::uint32_t> codes = column.MutableValues<std::uint32_t>();
  for (std::size_t row = 0; row < codes.size(); ++row) {
    codes[row] = array.IsNull(row) ? entries_->rows - 1 : array.GetValueIndex(row);
  }
  return column;
}

Column ArrowColumnConverter::ConvertStruct(const arrow::StructArray& array, const Type& type) {
  Column column = FillFromArrow<std::uint8_t>(array, type, [](std::size_t) { return 0; });
  for (const auto& field : array.fields()) {
    Column& child = column.children.emplace_back(ConvertFlat(*field));
    if (column.valid) child.KeepOnly({column.valid.get(), column.rows});
  }
  return column;
}

template <class ListArray>
Column ArrowColumnConverter::ConvertList(const arrow::Array& array, const Type& type) {
  const auto& lists = static_cast<const ListArray&>(array);
  // An array with no rows may have no offsets at all.
  const std::int64_t first = lists.length() == 0 ? 0 : lists.value_offset(0);
  const std::int64_t end = lists.length() == 0 ? 0 : lists.value_offset(lists.length());
  Column column = FillFromArrow<ItemRange>(array, type, [&](std::size_t row) {
    return ItemRange{static_cast<std::uint32_t>(lists.value_offset(row) - first),
                     static_cast<std::uint32_t>(lists.value_length(row))};
  });
  Column items = ConvertFlat(*lists.values()->Slice(first, end - first));
  if (type.id() == TypeId::kMap) {
    column.children = std::move(items.children);
  } else {
    column.children.push_back(std::move(items));
  }
  return column;
}

template <class TimeType>
Column ArrowColumnConverter::ConvertTimes(const arrow::Array& array, const Type& type) {
  const arrow::TimeUnit::type unit = static_cast<const TimeType&>(*array.type()).unit();
  if (unit == arrow::TimeUnit::MICRO) {
    return NumbersFromArrow<std::int64_t, std::int64_t>(array, type);
  }
  const auto* counts = array.data()->GetValues<std::int64_t>(1);
  return FillFromArrow<std::int64_t>(array, type, [&](std::size_t row) {
    nanoseconds_cut_ |= unit == arrow::TimeUnit::NANO && counts[row] % 1000 != 0;
    return ToMicros(counts[row], unit);
  });
}

Column ArrowColumnConverter::ConvertFlat(const arrow::Array& array) {
  using Id = arrow::Type;
  const Type type = TypeFromArrow(*array.type());
  switch (array.type_id()) {
    case Id::BOOL:
      return FillFromArrow<std::uint8_t>(array, type, [&](std::size_t row) {
        return static_cast<const arrow::BooleanArray&>(array).Value(row);
      });
    case Id::INT8:
      return NumbersFromArrow<std::int64_t, std::int8_t>(array, type);
    case Id::UINT8:
      return NumbersFromArrow<std::int64_t, std::uint8_t>(array, type);
    case Id::INT16:
      return NumbersFromArrow<std::int64_t, std::int16_t>(array, type);
    case Id::UINT16:
      return NumbersFromArrow<std::int64_t, std::uint16_t>(array, type);
    case Id::INT32:
    case Id::DATE32:
      return NumbersFromArrow<std::int64_t, std::int32_t>(array, type);
    case Id::UINT32:
      return NumbersFromArrow<std::int64_t, std::uint32_t>(array, type);
    case Id::INT64:
      return NumbersFromArrow<std::int64_t, std::int64_t>(array, type);
    case Id::UINT64:
      return NumbersFromArrow<Int128, std::uint64_t>(array, type);
    case Id::FLOAT:
      return NumbersFromArrow<double, float>(array, type);
    case Id::DOUBLE:
      return NumbersFromArrow<double, double>(array, type);
    case Id::DECIMAL128:
      return type.id() == TypeId::kDecimal ? DecimalsFromArrow(array, type)
                                           : CellsFromArrow(array, type);
    case Id::TIMESTAMP:
      return ConvertTimes<arrow::TimestampType>(array, type);
    case Id::DURATION:
      return ConvertTimes<arrow::DurationType>(array, type);
    case Id::STRING:
    case Id::BINARY:
      return TextFromArrow<arrow::BinaryArray>(array, type);
    case Id::LARGE_STRING:
    case Id::LARGE_BINARY:
      return TextFromArrow<arrow::LargeBinaryArray>(array, type);
    case Id::STRING_VIEW:
    case Id::BINARY_VIEW:
      return TextFromArrow<arrow::BinaryViewArray>(array, type);
    case Id::LIST:
    case Id::MAP:
      return ConvertList<arrow::ListArray>(array, type);
    case Id::LARGE_LIST:
      return ConvertList<arrow::LargeListArray>(array, type);
    case Id::FIXED_SIZE_LIST:
      return ConvertList<arrow::FixedSizeListArray>(array, type);
    case Id::STRUCT:
      return ConvertStruct(static_cast<const arrow::StructArray&>(array), type);
    case Id::EXTENSION:
      return ConvertFlat(*static_cast<const arrow::ExtensionArray&>(array).storage());
    default:
      return CellsFromArrow(array, type);
  }
}

}  // namespace fireline
