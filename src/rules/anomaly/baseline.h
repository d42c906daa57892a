#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rules/anomaly/strategy.h"

namespace fireline {

/// Whether an earlier run is within the condition's dates and window, and from the same time of
/// the week, day or month as the run at `at`.
bool IsComparable(const AnomalyCondition& condition, std::int64_t earlier, std::int64_t at);

/// The finite values of the comparable runs.
std::vector<PastValue> BaselineOf(const AnomalyCondition& condition,
                                  std::span<const PastValue> earlier, std::int64_t at);

/// Which runs those are, to follow "earlier runs": ` on Mondays`. Empty if they are all.
std::string DescribeBaseline(const AnomalyCondition& condition, std::int64_t at);

/// The latest cycles of a baseline, with one value for each step up to the run being judged and NaN
/// for a step that had no run. The first is never NaN.
std::vector<double> EvenlySpaced(const HoltWintersStrategy& strategy,
                                 std::span<const PastValue> baseline, std::int64_t at);

}  // namespace fireline
