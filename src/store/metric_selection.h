#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/run_store.h"

namespace fireline {

/// Metrics as a person names them. A part that is not given matches any.
struct MetricSelector {
  /// `StandardDeviation` or `standard_deviation`; `Histogram` also takes `Histogram.bins`.
  std::string name;
  std::optional<std::string> instance;
  std::optional<std::string> where;
  std::optional<std::string> variant;
  Tags group;  ///< Some of the group's columns, with their values as text.
};

/// The metrics of the runs that the selector matches. With none, the error names some that exist.
Result<std::vector<Metric>> SelectMetrics(RunStore& store, const MetricSelector& selector,
                                          const RunFilter& filter);

}  // namespace fireline
