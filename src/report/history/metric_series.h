#pragma once

#include <span>
#include <string>
#include <vector>

#include "store/runs.h"

namespace fireline {

struct MetricSeries {
  Metric metric;
  std::vector<MetricPoint> points;  ///< Oldest first.
};

/// A line for each metric, with its sparkline.
std::string RenderSeriesOverview(std::span<const MetricSeries> metrics, bool colour = false);
/// For each metric, its sparkline and a line for each run.
std::string RenderSeries(std::span<const MetricSeries> metrics, bool colour = false);
std::string RenderSeriesJson(std::string_view dataset, std::span<const MetricSeries> metrics);

}  // namespace fireline
