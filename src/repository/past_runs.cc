#include "repository/past_runs.h"

#include "core/error.h"
#include "repository/entries.h"
#include "rules/metric_identity.h"

namespace fireline::repository {

Result<PastRuns> PastRuns::Load(Repository& repository) {
  PastRuns runs;
  runs.exists_ = FIRELINE_TRY(repository.Load([&](const Run& run) { runs.Add(run); }));
  return runs;
}

void PastRuns::Add(const Run& run) {
  std::map<std::size_t, double>& values = values_[{run.key.dataset_date, run.key.tags}];
  for (const Entry& entry : run.entries) {
    analyzers_.insert(TextIn(entry.analyzer, "analyzerName").value_or(""));
    const std::optional<std::vector<Metric>> metrics = MetricsIn(entry);
    if (!metrics) {
      ++unread_;
      continue;
    }
    for (const Metric& metric : *metrics) {
      const auto [found, is_new] = numbers_.try_emplace(IdentityOf(metric), metrics_.size());
      if (is_new) metrics_.push_back(metric);
      values[found->second] = metric.value->floating();
    }
  }
}

std::vector<ResultKey> PastRuns::Keys() const {
  std::vector<ResultKey> keys;
  keys.reserve(values_.size());
  for (const auto& [key, values] : values_) keys.push_back({key.first, key.second});
  return keys;
}

std::vector<Metric> PastRuns::MetricsOf(const ResultKey& key) const {
  std::vector<Metric> metrics;
  for (const auto& [number, value] : values_.at({key.dataset_date, key.tags}))
    metrics.emplace_back(metrics_[number]).value = Value::Double(value);
  return metrics;
}

std::vector<std::pair<ResultKey, double>> PastRuns::SeriesOf(const Metric& metric) const {
  const auto number = numbers_.find(IdentityOf(metric));
  if (number == numbers_.end()) return {};
  std::vector<std::pair<ResultKey, double>> series;
  for (const auto& [key, values] : values_) {
    if (const auto value = values.find(number->second); value != values.end())
      series.emplace_back(ResultKey{key.first, key.second}, value->second);
  }
  return series;
}

}  // namespace fireline::repository
