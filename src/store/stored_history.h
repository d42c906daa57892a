#pragma once

#include <utility>

#include "rules/history.h"
#include "store/run_store.h"

namespace fireline {

/// The baselines of one run: its dataset's strictly earlier runs, but for those excluded.
class StoredHistory : public MetricHistory {
 public:
  StoredHistory(RunStore& store, RunKey judged) : store_(&store), judged_(std::move(judged)) {}

  [[nodiscard]] Result<std::vector<PastValue>> ValuesOf(const Metric& metric,
                                                        const HistoryFilter& filter) const override;
  [[nodiscard]] Result<std::vector<Metric>> LatestMetrics(
      const HistoryFilter& filter, const std::function<bool(std::int64_t)>& wants_time,
      const std::function<bool(const Metric&)>& wants_metric) const override;
  /// The times of all the dataset's runs, the excluded and the later ones too.
  [[nodiscard]] Result<std::vector<std::int64_t>> RunTimes() const;

 private:
  [[nodiscard]] RunFilter EarlierRuns(const HistoryFilter& filter) const;

  RunStore* store_;
  RunKey judged_;
};

}  // namespace fireline
