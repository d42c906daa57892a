#pragma once

#include "fireline/check.h"
#include "rules/history.h"

namespace fireline {

/// Adds the verdicts of the caller's own conditions to a report. `history` may be null.
Status JudgeCustomConditions(const CheckOptions& options, const MetricHistory* history,
                             Report& report);

}  // namespace fireline
