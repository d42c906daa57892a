#include "report/profile/column_phrases.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/display.h"
#include "core/text.h"

namespace fireline {

std::string ShortPercent(std::int64_t part, std::int64_t whole) {
  const double percent = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  if (part == whole) return "100%";
  if (percent < 0.1) return "<0.1%";
  if (percent > 99.9) return ">99.9%";
  return fmt::format("{:.{}f}%", percent, percent < 9.95 || percent > 99 ? 1 : 0);
}

std::string ShortNumber(std::optional<double> number) {
  if (!number) return "";
  if (std::isfinite(*number) && std::abs(*number) >= 1e15) return fmt::format("{:.4g}", *number);
  return DisplayMetric(Value::Double(std::abs(*number) >= 1000 ? std::round(*number) : *number), 3);
}

std::string ShortExtreme(const std::optional<Value>& value) {
  if (!value) return "";
  std::string text = DisplayMetric(*value);
  if (value->type().id() == TypeId::kTimestamp) text.erase(std::min(text.find('.'), text.size()));
  return text;
}

std::optional<double> MedianOf(const ColumnProfile& column) {
  if (column.percentiles.empty()) return std::nullopt;
  return column.percentiles[column.percentiles.size() / 2];
}

std::string DistinctText(const ColumnProfile& column) {
  if (!column.histogram.empty()) {
    return WithCommas(std::ranges::count_if(
        column.histogram, [](const ValueCount& bin) { return !bin.value.is_null(); }));
  }
  if (!column.approx_distinct || column.present == 0) return "";
  return "~" + WithCommas(std::min(*column.approx_distinct, column.present));
}

std::string LengthText(const ColumnProfile& column) {
  if (!column.min_length || !column.max_length) return "";
  if (column.min_length == column.max_length) return WithCommas(*column.min_length);
  return fmt::format("{}–{}", WithCommas(*column.min_length), WithCommas(*column.max_length));
}

}  // namespace fireline
