#pragma once

#include <string>

#include "fireline/report.h"

namespace fireline {

/// One entry of the `results` of Great Expectations, on one line.
std::string GxResultJson(const RuleResult& result);

}  // namespace fireline
