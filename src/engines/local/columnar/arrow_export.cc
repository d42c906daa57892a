#include "engines/local/columnar/arrow_export.h"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/type.h>

namespace fireline {
namespace {

template <class Target, class Stored>
std::shared_ptr<arrow::Buffer> CopyNumbers(const Column& column) {
  const std::span<const Stored> values = column.Values<Stored>();
  return arrow::Buffer::FromVector(std::vector<Target>(values.begin(), values.end()));
}

void ExportText(const Column& column, arrow::ArrayData& array) {
  std::vector<std::int64_t> offsets(column.rows + 1);
  const std::span<const std::string_view> texts = column.Values<std::string_view>();
  for (std::size_t row = 0; row < column.rows; ++row)
    offsets[row + 1] = offsets[row] + (column.IsValid(row) ? texts[row].size() : 0);
  std::string bytes;
  bytes.reserve(offsets.back());
  for (std::size_t row = 0; row < column.rows; ++row) {
    if (column.IsValid(row)) bytes += texts[row];
  }
  array.buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
  array.buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
}

/// Our ranges may overlap or leave gaps, while Arrow's follow one another.
void ExportItems(const Column& column, const std::string& zone, arrow::ArrayData& array) {
  std::vector<std::int32_t> offsets(column.rows + 1);
  std::vector<std::uint32_t> items;
  for (std::size_t row = 0; row < column.rows; ++row) {
    const ItemRange range = column.IsValid(row) ? column.Values<ItemRange>()[row] : ItemRange{};
    items.append_range(std::views::iota(range.begin, range.begin + range.size));
    offsets[row + 1] = items.size();
  }
  array.buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
  for (const Column& child : column.children) {
    array.child_data.push_back(ColumnToArrow(child.Take(items), zone));
  }
  if (column.type.id() == TypeId::kMap) {
    array.child_data = {arrow::ArrayData::Make(array.type->field(0)->type(), items.size(),
                                               {nullptr}, array.child_data, /*null_count=*/0)};
  }
}

std::shared_ptr<arrow::Buffer> ExportFixedWidth(const Column& column) {
  switch (column.type.id()) {
    case TypeId::kBoolean:
      return PackBits(column.Values<std::uint8_t>());
    case TypeId::kTinyint:
      return CopyNumbers<std::int8_t, std::int64_t>(column);
    case TypeId::kSmallint:
      return CopyNumbers<std::int16_t, std::int64_t>(column);
    case TypeId::kInt:
    case TypeId::kDate:
    case TypeId::kMonthInterval:
      return CopyNumbers<std::int32_t, std::int64_t>(column);
    case TypeId::kDecimal:
      return CopyNumbers<Int128, Int128>(column);
    case TypeId::kFloat:
      return CopyNumbers<float, double>(column);
    case TypeId::kDouble:
      return CopyNumbers<double, double>(column);
    default:
      return CopyNumbers<std::int64_t, std::int64_t>(column);
  }
}

}  // namespace

std::shared_ptr<arrow::Buffer> PackBits(std::span<const std::uint8_t> flags) {
  std::vector<std::uint8_t> bits((flags.size() + 7) / 8);
  for (std::size_t row = 0; row < flags.size(); ++row) bits[row / 8] |= flags[row] << (row % 8);
  return arrow::Buffer::FromVector(std::move(bits));
}

std::shared_ptr<arrow::DataType> TypeToArrow(const Type& type, const std::string& zone) {
  arrow::FieldVector children;
  for (const Field& child : type.children()) {
    children.push_back(arrow::field(child.name, TypeToArrow(child.type, zone)));
  }
  switch (type.id()) {
    case TypeId::kNull:
      return arrow::null();
    case TypeId::kBoolean:
      return arrow::boolean();
    case TypeId::kTinyint:
      return arrow::int8();
    case TypeId::kSmallint:
      return arrow::int16();
    case TypeId::kInt:
      return arrow::int32();
    case TypeId::kBigint:
      return arrow::int64();
    case TypeId::kDecimal:
      return arrow::decimal128(type.precision(), type.scale());
    case TypeId::kFloat:
      return arrow::float32();
    case TypeId::kDouble:
      return arrow::float64();
    case TypeId::kString:
      return arrow::large_utf8();
    case TypeId::kBinary:
      return arrow::large_binary();
    case TypeId::kDate:
      return arrow::date32();
    case TypeId::kTimestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO, zone);
    case TypeId::kInterval:
      return arrow::duration(arrow::TimeUnit::MICRO);
    case TypeId::kMonthInterval:
      return arrow::month_interval();
    case TypeId::kArray:
      return arrow::list(children[0]);
    case TypeId::kMap:
      return arrow::map(children[0]->type(), children[1]->type());
    case TypeId::kStruct:
      break;
  }
  return arrow::struct_(children);
}

std::shared_ptr<arrow::ArrayData> ColumnToArrow(const Column& column, const std::string& zone) {
  if (column.dictionary) return ColumnToArrow(column.Flat(), zone);
  const bool has_mask = column.valid && column.type.id() != TypeId::kNull;
  auto array =
      arrow::ArrayData::Make(TypeToArrow(column.type, zone), column.rows,
                             {has_mask ? PackBits({column.valid.get(), column.rows}) : nullptr});
  if (column.type.id() == TypeId::kStruct) {
    for (const Column& field : column.children)
      array->child_data.push_back(ColumnToArrow(field, zone));
  } else if (column.type.IsNested()) {
    ExportItems(column, zone, *array);
  } else if (StorageOf(column.type) == Storage::kText) {
    ExportText(column, *array);
  } else if (column.type.id() != TypeId::kNull) {
    array->buffers.push_back(ExportFixedWidth(column));
  }
  return array;
}

}  // namespace fireline
