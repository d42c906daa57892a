#include "publish/checked.h"

#include <cmath>

namespace fireline::publish {

std::map<std::string, std::map<std::string, Value>> Checked::ColumnMetrics() const {
  std::map<std::string, std::map<std::string, Value>> columns;
  for (const Metric& metric : report.metrics) {
    if (metric.entity != "Column" || !metric.value || !metric.where.empty() || metric.group)
      continue;
    const Value& value = *metric.value;
    if (value.is_null() || (value.type().IsFloating() && !std::isfinite(value.floating())))
      continue;
    auto& metrics = columns[metric.instance];
    metrics[metric.name == "ApproxCountDistinct" && !metrics.contains("CountDistinct")
                ? "CountDistinct"
                : metric.name] = value;
    if (metric.name == "Completeness") {
      const double nulls = (1 - value.ToDouble()) * static_cast<double>(report.rows);
      metrics["Nulls"] = Value::Integer(std::llround(nulls));
    }
  }
  return columns;
}

}  // namespace fireline::publish
