#pragma once

#include <cstddef>
#include <vector>

#include "rules/judge.h"

namespace fireline {

/// Revises the result of a rule that has an `anomaly` condition, group by group. `metrics` are the
/// rule's own. A group that fails for having vanished is added to them, to be missed again.
void JudgeAnomalies(const Rule& rule, std::vector<Metric>& metrics, const RunInHistory& run,
                    std::size_t examples, RuleResult& result);

}  // namespace fireline
