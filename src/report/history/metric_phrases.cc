#include "report/history/metric_phrases.h"

#include <cmath>

#include <fmt/format.h>

#include "core/display.h"
#include "core/text.h"

namespace fireline {

std::string MetricPhrase(const Metric& metric) {
  std::string phrase = Printable(metric.name, 60);
  if (metric.instance != "*")
    phrase += (metric.name == "Compliance" ? ": " : " of ") + Printable(metric.instance, 60);
  if (!metric.variant.empty() && !metric.variant.starts_with("rule="))
    phrase += fmt::format(" ({})", Printable(metric.variant, 40));
  if (!metric.where.empty()) phrase += " where " + Printable(TrimBlanks(metric.where), 40);
  if (metric.group) phrase += " for " + DisplayFields(*metric.group);
  return phrase;
}

std::string ChangePhrase(const std::optional<Value>& before, const std::optional<Value>& after) {
  const auto is_finite = [](const std::optional<Value>& value) {
    return value && !value->is_null() && value->type().IsNumeric() &&
           std::isfinite(value->ToDouble());
  };
  if (!is_finite(before) || !is_finite(after) || before == after) return "";
  const char* sign = after > before ? "+" : "-";
  const double size = std::abs(after->ToDouble() - before->ToDouble());
  if (before->ToDouble() == 0) return sign + DisplayMetric(Value::Double(size));
  const double percent = 100 * size / std::abs(before->ToDouble());
  if (percent < 0.1 || percent >= 1e6) return fmt::format("{}{:.2g}%", sign, percent);
  return fmt::format("{}{:.1f}%", sign, percent);
}

JsonObject MetricIdentityJson(const Metric& metric) {
  return JsonObject()
      .Text("entity", metric.entity)
      .Text("instance", metric.instance)
      .Text("name", metric.name)
      .TextIfAny("where", metric.where)
      .TextIfAny("variant", metric.variant)
      .ValueIfAny("group", metric.group);
}

}  // namespace fireline
