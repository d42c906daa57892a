#include "store/stored_history.h"

#include <algorithm>
#include <ranges>

#include "core/error.h"

namespace fireline {

Result<std::vector<PastValue>> StoredHistory::ValuesOf(const Metric& metric,
                                                       const HistoryFilter& filter) const {
  std::vector<PastValue> values;
  for (const MetricPoint& point : FIRELINE_TRY(store_->Series(metric, EarlierRuns(filter)))) {
    if (const std::optional<double> number = point.value.and_then(NumberOf))
      values.push_back({point.at, *number});
  }
  return values;
}

Result<std::vector<Metric>> StoredHistory::LatestMetrics(
    const HistoryFilter& filter, const std::function<bool(std::int64_t)>& wants_time,
    const std::function<bool(const Metric&)>& wants_metric) const {
  const std::vector<RunSummary> runs = FIRELINE_TRY(store_->List(EarlierRuns(filter)));
  for (const RunSummary& run : runs | std::views::reverse) {
    if (!wants_time(run.key.at)) continue;
    RunFilter only = EarlierRuns(filter);
    only.from = only.to = run.key.at;
    std::vector<Metric> metrics = FIRELINE_TRY(store_->Metrics(only));
    std::erase_if(metrics, std::not_fn(wants_metric));
    if (!metrics.empty()) return metrics;
  }
  return {};
}

Result<std::vector<std::int64_t>> StoredHistory::RunTimes() const {
  std::vector<std::int64_t> times;
  for (const RunSummary& run : FIRELINE_TRY(store_->List({.dataset = judged_.dataset})))
    times.push_back(run.key.at);
  return times;
}

RunFilter StoredHistory::EarlierRuns(const HistoryFilter& filter) const {
  return {.dataset = judged_.dataset,
          .tags = filter.tags,
          .from = filter.from,
          .to = std::min(filter.to.value_or(judged_.at), judged_.at - 1),
          .with_excluded = false};
}

}  // namespace fireline
