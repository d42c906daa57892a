#pragma once

#include <cstdint>
#include <string>

#include "fireline/report.h"
#include "rules/anomaly/strategy.h"

namespace fireline {

/// A run's place among the others.
struct RunInHistory {
  const MetricHistory* history = nullptr;  ///< Null if no runs are kept.
  std::int64_t at = 0;
};

/// Adds the verdict of a metric's history to that of its other conditions. The outcome's message
/// must state the metric, as in `the row count is 12`.
void JudgeAgainstHistory(const AnomalyCondition& condition, const Metric& metric,
                         const RunInHistory& run, Outcome& outcome);

/// What the condition asks of a metric, to follow "is": `in line with its history`.
std::string Describe(const AnomalyCondition& condition);

}  // namespace fireline
