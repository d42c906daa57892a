#pragma once

#include "store/stored_history.h"

namespace fireline {

/// A store's baselines, with those runs of a Deequ repository that the store does not know. So a
/// run that was saved to both counts once, and stays excluded if it was.
class JoinedHistory final : public StoredHistory {
 public:
  JoinedHistory(RunStore& store, RunKey judged, const MetricHistory* repository)
      : StoredHistory(store, std::move(judged)), repository_(repository) {}

  [[nodiscard]] Result<std::vector<PastValue>> ValuesOf(const Metric& metric,
                                                        const HistoryFilter& filter) const override;

 private:
  const MetricHistory* repository_;  ///< Null if there is none.
};

}  // namespace fireline
