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

 private:
  RunStore* store_;
  RunKey judged_;
};

}  // namespace fireline
