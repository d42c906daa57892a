#include "rules/constant.h"

#include <limits>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/loose_time.h"
#include "core/text.h"

namespace fireline {
namespace {

std::optional<Value> NumberFrom(std::string_view text) {
  if (std::optional<Value> number = ParseNumber(text)) return number;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string word = AsciiLower(text);
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (word == ".inf" || word == "inf" || word == "infinity")
    return Value::Double(negative ? -kInfinity : kInfinity);
  if (word == ".nan" || word == "nan")
    return Value::Double(std::numeric_limits<double>::quiet_NaN());
  return std::nullopt;
}

std::optional<Value> TimeFrom(std::string_view text, bool is_loose) {
  // Spark would also take a lone year, which here is more likely a slip.
  if (!is_loose && !text.substr(std::min<std::size_t>(1, text.size())).contains('-'))
    return std::nullopt;
  const std::optional<std::int64_t> micros = is_loose ? ParseLooseTime(text) : ParseTimestamp(text);
  if (!micros) return std::nullopt;
  if (*micros % kMicrosPerDay == 0) return Value::Integer(*micros / kMicrosPerDay, TypeId::kDate);
  return Value::Integer(*micros, TypeId::kTimestamp);
}

}  // namespace

std::optional<Value> Constant::For(const Type& type) const {
  if (type.IsNumeric()) {
    std::optional<Value> number = NumberFrom(TrimBlanks(text));
    // A float column's 0.1 is the float nearest to 0.1, which no double equals.
    if (number && type.id() == TypeId::kFloat) {
      return Value::Double(static_cast<float>(number->ToDouble()), type);
    }
    return number;
  }
  if (type.IsTemporal()) return TimeFrom(text, is_loose_time);
  switch (type.id()) {
    case TypeId::kBoolean:
      return ParseFlag(text).transform(Value::Boolean);
    case TypeId::kBinary:
      return Value::String(text, type);
    case TypeId::kString:
    case TypeId::kNull:
      return Value::String(text);
    default:
      return std::nullopt;
  }
}

}  // namespace fireline
