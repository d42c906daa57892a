#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fireline/report.h"
#include "rules/anomaly/strategy.h"

namespace fireline {

/// What a strategy makes of one value.
struct Assessment {
  Verdict verdict = Verdict::kSkipped;
  ExpectedRange expected;    ///< Unless it was skipped.
  std::size_t baseline = 0;  ///< How many earlier values it was compared with.
  /// If it was skipped, how many it takes; 0 if none was at the same place in the cycle.
  std::size_t needed = 0;
};

/// Judges a value against earlier ones, oldest first, in Fireline's behaviour.
Assessment Assess(const AnomalyCondition& condition, std::span<const PastValue> earlier,
                  PastValue point);

/// Judges the values from place `from` up to, but not including, `to`, in Deequ's behaviour.
/// Gives one assessment for each, and fails where Deequ throws.
Result<std::vector<Assessment>> AssessAsDeequ(const AnomalyStrategy& strategy,
                                              std::span<const PastValue> series, std::size_t from,
                                              std::size_t to);

/// Likewise in the condition's behaviour. In Fireline's, each value fares as it would have in its
/// own run.
Result<std::vector<Assessment>> Backtest(const AnomalyCondition& condition,
                                         std::span<const PastValue> series, std::size_t from,
                                         std::size_t to);

}  // namespace fireline
