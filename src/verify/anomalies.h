#pragma once

#include <cstddef>
#include <span>

#include "rules/judge.h"

namespace fireline {

/// Revises the result of a rule that has an `anomaly` condition, group by group. `metrics` are the
/// rule's own.
void JudgeAnomalies(const Rule& rule, std::span<const Metric> metrics, const RunInHistory& run,
                    std::size_t examples, RuleResult& result);

}  // namespace fireline
