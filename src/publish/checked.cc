#include "publish/checked.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace fireline::publish {

std::string Checked::FieldOf(const std::string& key) const {
  if (std::ranges::contains(report.columns, key)) return key;
  const bool is_quoted = key.size() > 2 && key.starts_with('`') && key.ends_with('`');
  std::string name = is_quoted ? key.substr(1, key.size() - 2) : key;
  if (std::ranges::contains(report.columns, name)) return name;
  const auto found = std::ranges::find_if(
      report.columns, [&](const std::string& column) { return EqualsIgnoreCase(column, name); });
  return found == report.columns.end() ? key : *found;
}

std::map<std::string, std::map<std::string, Value>> Checked::ColumnMetrics() const {
  std::map<std::string, std::map<std::string, Value>> columns;
  for (const Metric& metric : report.metrics) {
    if (metric.entity != "Column" || !metric.value || !metric.where.empty() || metric.group)
      continue;
    const Value& value = *metric.value;
    if (value.is_null() || (value.type().IsFloating() && !std::isfinite(value.floating())))
      continue;
    auto& metrics = columns[FieldOf(metric.instance)];
    std::string name = metric.name;
    if (name == "ApproxCountDistinct" && !metrics.contains("CountDistinct")) name = "CountDistinct";
    if (name == "ExactQuantile") name += '-' + metric.variant.substr(metric.variant.find('=') + 1);
    metrics[name] = value;
    if (metric.name == "Completeness") {
      const double nulls = (1 - value.ToDouble()) * static_cast<double>(report.rows);
      metrics["Nulls"] = Value::Integer(std::llround(nulls));
    }
  }
  return columns;
}

}  // namespace fireline::publish
