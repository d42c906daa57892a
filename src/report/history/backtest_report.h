#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rules/anomaly/assessment.h"

namespace fireline {

struct BacktestReport {
  std::string subject;  ///< The file or the metric.
  std::vector<PastValue> series;
  bool has_times = false;
  std::size_t from = 0;  ///< The place in the series of the first assessment.
  std::vector<Assessment> assessments;
};

std::string RenderBacktest(const BacktestReport& report, bool colour = false);
std::string RenderBacktestJson(const BacktestReport& report);

}  // namespace fireline
