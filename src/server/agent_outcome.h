#pragma once

#include <string>

#include "rules/judge.h"
#include "server/route.h"

namespace fireline::server {

/// Refuses a result whose status or counts make no sense. `place` names it within the body.
Refusable<void> CheckResult(const Json& sent, const std::string& place);

/// What a checked result says of its rule. The verdict is the agent's, and is not worked out again.
Judgement JudgementOfResult(const Json& sent, const Rule& rule);

}  // namespace fireline::server
