#include "core/display.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.h"

namespace fireline {
namespace {

std::string FixedWithoutZeros(double number, int decimals) {
  std::string text = fmt::format("{:.{}f}", number, decimals);
  if (decimals == 0) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string GroupThousands(std::string number) {
  const std::ptrdiff_t first = number.starts_with('-') ? 1 : 0;
  const auto point = static_cast<std::ptrdiff_t>(std::min(number.find('.'), number.size()));
  // Four digits may be a year.
  if (point - first <= 4) return number;
  for (std::ptrdiff_t i = point - 3; i > first; i -= 3) number.insert(i, ",");
  return number;
}

}  // namespace

std::string DisplayMetric(const Value& value, int digits) {
  if (value.is_null() || !value.type().IsNumeric()) return DisplayCell(value);
  if (!value.type().IsFloating()) return GroupThousands(value.ToString());
  const double number = value.floating();
  if (!std::isfinite(number)) return value.ToString();
  if (number == 0) return "0";
  const auto magnitude = static_cast<int>(std::floor(std::log10(std::abs(number))));
  if (magnitude < -6 || magnitude > 15) return fmt::format("{:.{}g}", number, digits);
  return GroupThousands(FixedWithoutZeros(number, std::max(2, digits - 1 - magnitude)));
}

std::string DisplayRange(std::optional<double> low, std::optional<double> high) {
  const auto shown = [](double end, int digits = 6) {
    return DisplayMetric(Value::Double(end), digits);
  };
  if (!low) return high ? "at most " + shown(*high) : "any value";
  if (!high) return "at least " + shown(*low);
  for (const int digits : {6, 12}) {
    if (shown(*low, digits) != shown(*high, digits))
      return shown(*low, digits) + " to " + shown(*high, digits);
  }
  return "exactly " + shown(*low, 12);
}

std::string DisplayCell(const Value& value) {
  if (value.is_null()) return "null";
  if (value.type().id() == TypeId::kString) return Quoted(value.string());
  if (value.type().id() == TypeId::kStruct) return '(' + DisplayFields(value) + ')';
  return Printable(value.ToString(), 80);
}

std::string DisplayFields(const Value& fields) {
  std::vector<std::string> pairs;
  for (std::size_t i = 0; i < fields.items().size(); ++i) {
    pairs.push_back(Printable(fields.type().children()[i].name) + " = " +
                    DisplayCell(fields.items()[i]));
  }
  return DisplayList(pairs, 8);
}

std::string DisplayPercent(double share) {
  const bool whole = share == 0 || share == 1;
  for (int decimals = 2;; ++decimals) {
    const std::string text = FixedWithoutZeros(share * 100, decimals);
    if (whole || decimals == 15 || (text != "0" && text != "100")) return text + '%';
  }
}

std::string DisplayList(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= most) return fmt::format("{}", fmt::join(items, ", "));
  return fmt::format("{} and {} more", fmt::join(items.first(most - 1), ", "),
                     WithCommas(static_cast<std::int64_t>(items.size() - most + 1)));
}

}  // namespace fireline
