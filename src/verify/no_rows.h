#pragma once

#include "verify/rule_run.h"

namespace fireline {

/// The finished run of a rule on no rows of whatever columns it names.
RuleRun JudgeOnNoRows(const Rule& rule, const RuleContext& context);

}  // namespace fireline
