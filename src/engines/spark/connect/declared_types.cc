#include "engines/spark/connect/declared_types.h"

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "core/decimal.h"

namespace fireline::spark {
namespace {

struct Declared {
  Type type;
  std::string spelling = type.ToString();
};

/// `interval day to second`
std::string IntervalSpelling(const wire::IntervalType& interval,
                             std::span<const std::string_view> units) {
  const auto unit = [&](std::size_t field) { return field < units.size() ? units[field] : "?"; };
  std::string start = fmt::format("interval {}", unit(interval.start_field()));
  if (interval.start_field() == interval.end_field()) return start;
  return fmt::format("{} to {}", start, unit(interval.end_field()));
}

Declared DeclaredDecimal(int precision, int scale) {
  const bool ordinary = 0 <= scale && scale <= precision && precision <= kMaxDecimalPrecision;
  return {ordinary ? Type::Decimal(precision, scale) : TypeId::kString,
          fmt::format("decimal({},{})", precision, scale)};
}

Declared DeclaredString(const std::string& collation) {
  if (collation.empty() || collation == "UTF8_BINARY") return {TypeId::kString};
  return {TypeId::kString, "string collate " + collation};
}

Declared DeclaredType(const wire::DataType& type);

Declared DeclaredStruct(const wire::StructType& type) {
  std::vector<Field> fields;
  std::string spelling;
  for (const wire::StructField& field : type.fields()) {
    Declared declared = DeclaredType(field.data_type());
    spelling += fmt::format("{}{}:{}", fields.empty() ? "" : ",", field.name(), declared.spelling);
    fields.push_back({field.name(), std::move(declared.type)});
  }
  return {Type::Struct(std::move(fields)), fmt::format("struct<{}>", spelling)};
}

Declared DeclaredType(const wire::DataType& type) {
  static constexpr std::array<std::string_view, 2> kMonthUnits = {"year", "month"};
  static constexpr std::array<std::string_view, 4> kTimeUnits = {"day", "hour", "minute", "second"};
  using Wire = wire::DataType;
  switch (type.kind_case()) {
    case Wire::kNull:
      return {TypeId::kNull};
    case Wire::kBinary:
      return {TypeId::kBinary};
    case Wire::kBoolean:
      return {TypeId::kBoolean};
    case Wire::kByte:
      return {TypeId::kTinyint};
    case Wire::kShort:
      return {TypeId::kSmallint};
    case Wire::kInteger:
      return {TypeId::kInt};
    case Wire::kLong:
      return {TypeId::kBigint};
    case Wire::kFloat:
      return {TypeId::kFloat};
    case Wire::kDouble:
      return {TypeId::kDouble};
    case Wire::kDecimal:
      return DeclaredDecimal(type.decimal().precision(), type.decimal().scale());
    case Wire::kString:
      return DeclaredString(type.string().collation());
    case Wire::kChar:
      return {TypeId::kString, fmt::format("char({})", type.char_().length())};
    case Wire::kVarChar:
      return {TypeId::kString, fmt::format("varchar({})", type.var_char().length())};
    case Wire::kDate:
      return {TypeId::kDate};
    case Wire::kTimestamp:
      return {TypeId::kTimestamp};
    case Wire::kTimestampNtz:
      return {TypeId::kTimestamp, "timestamp_ntz"};
    case Wire::kCalendarInterval:
      return {TypeId::kString, "interval"};
    case Wire::kYearMonthInterval:
      return {TypeId::kMonthInterval, IntervalSpelling(type.year_month_interval(), kMonthUnits)};
    case Wire::kDayTimeInterval:
      return {TypeId::kInterval, IntervalSpelling(type.day_time_interval(), kTimeUnits)};
    case Wire::kArray: {
      const Declared element = DeclaredType(type.array().element_type());
      return {Type::Array(element.type), fmt::format("array<{}>", element.spelling)};
    }
    case Wire::kMap: {
      const Declared key = DeclaredType(type.map().key_type());
      const Declared value = DeclaredType(type.map().value_type());
      return {Type::Map(key.type, value.type),
              fmt::format("map<{},{}>", key.spelling, value.spelling)};
    }
    case Wire::kStruct:
      return DeclaredStruct(type.struct_());
    case Wire::kUdt:
      return DeclaredType(type.udt().sql_type());
    case Wire::kVariant:
      return {TypeId::kString, "variant"};
    case Wire::kGeometry:
      return {TypeId::kString, "geometry"};
    case Wire::kGeography:
      return {TypeId::kString, "geography"};
    case Wire::kTime:
      return {TypeId::kString, "time"};
    case Wire::KIND_NOT_SET:
      break;
  }
  return {TypeId::kString, "unknown"};
}

}  // namespace

std::vector<ResultColumn> DeclaredColumns(const wire::DataType& schema) {
  std::vector<ResultColumn> columns;
  for (const wire::StructField& field : schema.struct_().fields()) {
    Declared declared = DeclaredType(field.data_type());
    columns.push_back(
        {field.name(), std::move(declared.type), std::move(declared.spelling), field.nullable()});
  }
  return columns;
}

}  // namespace fireline::spark
