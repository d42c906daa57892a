#include "store/stored_history.h"

#include <algorithm>

#include "core/error.h"

namespace fireline {

Result<std::vector<PastValue>> StoredHistory::ValuesOf(const Metric& metric,
                                                       const HistoryFilter& filter) const {
  const RunFilter earlier{.dataset = judged_.dataset,
                          .tags = filter.tags,
                          .from = filter.from,
                          .to = std::min(filter.to.value_or(judged_.at), judged_.at - 1),
                          .with_excluded = false};
  std::vector<PastValue> values;
  for (const MetricPoint& point : FIRELINE_TRY(store_->Series(metric, earlier))) {
    if (const std::optional<double> number = point.value.and_then(NumberOf))
      values.push_back({point.at, *number});
  }
  return values;
}

}  // namespace fireline
