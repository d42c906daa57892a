#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fireline/report.h"
#include "report/html/html.h"

namespace fireline::html {

/// A number of a metric's trend, as a percentage or a time if it stands for one.
std::string TrendValueText(const Metric& metric, double value);

// A metric's trend, on the band that was expected of each run. Nothing for under two runs.
Html TrendChart(const Metric& metric);
Html Sparkline(const Metric& metric);

struct Bar {
  std::string label;
  double size = 0;
  std::string figure;
};

/// A labelled bar on each line. `whole` is the size that fills one; the largest if 0.
Html BarList(std::span<const Bar> bars, double whole = 0);

/// Upright bars side by side, between two labels.
Html Histogram(std::span<const Bar> bars, std::string_view low, std::string_view high);

}  // namespace fireline::html
