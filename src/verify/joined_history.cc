#include "verify/joined_history.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "repository/runs.h"

namespace fireline {

Result<std::vector<PastValue>> JoinedHistory::ValuesOf(const Metric& metric,
                                                       const HistoryFilter& filter) const {
  std::vector<PastValue> values = FIRELINE_TRY(StoredHistory::ValuesOf(metric, filter));
  if (repository_ == nullptr) return values;
  std::set<std::int64_t> stored;
  for (const std::int64_t at : FIRELINE_TRY(RunTimes())) stored.insert(repository::DateOf(at));
  for (const PastValue& past : FIRELINE_TRY(repository_->ValuesOf(metric, filter))) {
    if (!stored.contains(repository::DateOf(past.at))) values.push_back(past);
  }
  std::ranges::stable_sort(values, {}, &PastValue::at);
  return values;
}

}  // namespace fireline
