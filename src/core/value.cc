#include "fireline/value.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/floating.h"

namespace fireline {
namespace {

std::string FormatDayInterval(std::int64_t micros) {
  const Int128 size = micros < 0 ? -Int128{micros} : Int128{micros};
  const std::string time = FormatTimestamp(static_cast<std::int64_t>(size % kMicrosPerDay));
  return fmt::format("INTERVAL '{}{} {}' DAY TO SECOND", micros < 0 ? "-" : "",
                     size / kMicrosPerDay, time.substr(time.find(' ') + 1));
}

std::string FormatMonthInterval(std::int64_t months) {
  return fmt::format("INTERVAL '{}{}-{}' YEAR TO MONTH", months < 0 ? "-" : "",
                     std::abs(months / 12), std::abs(months % 12));
}

std::string FormatNested(const Value& value) {
  const TypeId id = value.type().id();
  std::string text;
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    if (i > 0) text += id == TypeId::kMap && i % 2 == 1 ? " -> " : ", ";
    text += value.items()[i].ToString();
  }
  return id == TypeId::kArray ? '[' + text + ']' : '{' + text + '}';
}

Int128 UnscaledOf(const Value& number) {
  return number.type().id() == TypeId::kDecimal ? number.unscaled() : number.integer();
}

/// Compares whole parts and then fractions, since a common scale could overflow.
std::weak_ordering CompareExact(const Value& left, const Value& right) {
  const int left_scale = left.type().scale();
  const int right_scale = right.type().scale();
  const int scale = std::max(left_scale, right_scale);
  const auto split = [scale](Int128 unscaled, int own_scale) {
    const Int128 unit = PowerOfTen(own_scale);
    return std::pair(unscaled / unit, unscaled % unit * PowerOfTen(scale - own_scale));
  };
  return split(UnscaledOf(left), left_scale) <=> split(UnscaledOf(right), right_scale);
}

Int128 MicrosOf(const Value& time) {
  return Int128{time.integer()} * (time.type().id() == TypeId::kDate ? kMicrosPerDay : 1);
}

}  // namespace

double Value::ToDouble() const {
  if (type_.IsFloating()) return floating();
  if (type_.id() == TypeId::kDecimal) return DecimalToDouble(unscaled(), type_.scale());
  return static_cast<double>(integer());
}

std::string Value::ToString() const {
  if (is_null()) return "null";
  switch (type_.id()) {
    case TypeId::kBoolean:
      return boolean() ? "true" : "false";
    case TypeId::kDecimal:
      return FormatDecimal(unscaled(), type_.scale());
    case TypeId::kFloat:
      return FormatFloat(static_cast<float>(floating()));
    case TypeId::kDouble:
      return FormatDouble(floating());
    case TypeId::kString:
      return string();
    case TypeId::kBinary: {
      std::string hex;
      for (const char byte : string())
        hex += fmt::format("{:02X}", static_cast<unsigned char>(byte));
      return hex;
    }
    case TypeId::kDate:
      return FormatDate(integer());
    case TypeId::kTimestamp:
      return FormatTimestamp(integer());
    case TypeId::kInterval:
      return FormatDayInterval(integer());
    case TypeId::kMonthInterval:
      return FormatMonthInterval(integer());
    default:
      return type_.IsNested() ? FormatNested(*this) : std::to_string(integer());
  }
}

std::weak_ordering Value::operator<=>(const Value& other) const {
  if (is_null() || other.is_null()) return other.is_null() <=> is_null();
  if (type_.IsNumeric() && other.type_.IsNumeric()) {
    if (type_.IsFloating() || other.type_.IsFloating()) {
      return CompareDoubles(ToDouble(), other.ToDouble());
    }
    return CompareExact(*this, other);
  }
  if (type_.IsTemporal() && other.type_.IsTemporal()) return MicrosOf(*this) <=> MicrosOf(other);
  if (type_.id() != other.type_.id()) return type_.id() <=> other.type_.id();
  if (type_.IsNested()) {
    return std::lexicographical_compare_three_way(items().begin(), items().end(),
                                                  other.items().begin(), other.items().end());
  }
  if (type_.id() == TypeId::kBoolean) return boolean() <=> other.boolean();
  if (std::holds_alternative<std::string>(data_)) return string() <=> other.string();
  return integer() <=> other.integer();
}

}  // namespace fireline
