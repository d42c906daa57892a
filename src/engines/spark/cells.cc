#include "engines/spark/cells.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <arrow/array.h>
#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/error.h"
#include "engines/arrow/arrow_values.h"
#include "engines/spark/variant.h"

namespace fireline::spark {
namespace {

bool CanReadFields(const arrow::DataType& sent, const Type& declared) {
  return std::ranges::equal(
      sent.fields(), declared.children(),
      [](const auto& field, const Field& child) { return CanReadAs(*field->type(), child.type); });
}

/// As Spark writes it: `1 years 2 months 3 days 4.5 seconds`.
std::string CalendarIntervalText(arrow::MonthDayNanoIntervalType::MonthDayNanos interval) {
  const std::int64_t micros = interval.nanoseconds / 1000;
  std::vector<std::string> parts;
  const auto add = [&](std::int64_t count, std::string_view unit) {
    if (count != 0) parts.push_back(fmt::format("{} {}", count, unit));
  };
  add(interval.months / 12, "years");
  add(interval.months % 12, "months");
  add(interval.days, "days");
  add(micros / kMicrosPerHour, "hours");
  add(micros % kMicrosPerHour / kMicrosPerMinute, "minutes");
  if (micros % kMicrosPerMinute != 0 || parts.empty()) {
    parts.push_back(FormatShortestDecimal(micros % kMicrosPerMinute, 6) + " seconds");
  }
  return fmt::to_string(fmt::join(parts, " "));
}

Result<Value> ReadAsText(const arrow::Array& array, std::int64_t row) {
  if (array.type_id() == arrow::Type::INTERVAL_MONTH_DAY_NANO) {
    const auto& intervals = static_cast<const arrow::MonthDayNanoIntervalArray&>(array);
    return Value::String(CalendarIntervalText(intervals.GetValue(row)));
  }
  Value value = ValueFromArrow(array, row);
  if (value.type().id() == TypeId::kString) return value;
  static const Type kVariant =
      Type::Struct({{"value", TypeId::kBinary}, {"metadata", TypeId::kBinary}});
  if (value.type() != kVariant || std::ranges::any_of(value.items(), &Value::is_null)) {
    return Value::String(value.ToString());
  }
  return Value::String(
      FIRELINE_TRY(VariantToJson(value.items()[0].string(), value.items()[1].string())));
}

/// A struct's fields, or the key and value of a map's entry.
Status AppendFields(const arrow::Array& structs, std::int64_t row, const Type& declared,
                    std::vector<Value>& items) {
  int index = 0;
  for (const Field& child : declared.children()) {
    const arrow::Array& field = *static_cast<const arrow::StructArray&>(structs).field(index++);
    items.push_back(FIRELINE_TRY(ReadCell(field, row, child.type)));
  }
  return {};
}

Result<Value> ReadNested(const arrow::Array& array, std::int64_t row, const Type& declared) {
  std::vector<Value> items;
  if (declared.id() == TypeId::kStruct) {
    FIRELINE_TRY(AppendFields(array, row, declared, items));
    return Value::Nested(std::move(items), declared);
  }
  const auto& lists = static_cast<const arrow::ListArray&>(array);
  for (std::int64_t item = lists.value_offset(row); item < lists.value_offset(row + 1); ++item) {
    if (declared.id() == TypeId::kMap) {
      FIRELINE_TRY(AppendFields(*lists.values(), item, declared, items));
    } else {
      items.push_back(FIRELINE_TRY(ReadCell(*lists.values(), item, declared.children()[0].type)));
    }
  }
  return Value::Nested(std::move(items), declared);
}

}  // namespace

bool CanReadAs(const arrow::DataType& sent, const Type& declared) {
  switch (declared.id()) {
    case TypeId::kString:
      return true;
    case TypeId::kArray:
      return sent.id() == arrow::Type::LIST && CanReadFields(sent, declared);
    case TypeId::kMap:
      return sent.id() == arrow::Type::MAP && CanReadFields(*sent.field(0)->type(), declared);
    case TypeId::kStruct:
      return sent.id() == arrow::Type::STRUCT && CanReadFields(sent, declared);
    default:
      return TypeFromArrow(sent) == declared;
  }
}

Result<Value> ReadCell(const arrow::Array& array, std::int64_t row, const Type& declared) {
  if (array.IsNull(row)) return Value::Null(declared);
  if (declared.IsNested()) return ReadNested(array, row, declared);
  if (declared.id() == TypeId::kString) return ReadAsText(array, row);
  return ValueFromArrow(array, row);
}

}  // namespace fireline::spark
