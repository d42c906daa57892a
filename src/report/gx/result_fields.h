#pragma once

#include <string>

#include "fireline/report.h"
#include "rules/expectation.h"

namespace fireline::gx {

/// The `result` object of an entry that was evaluated.
std::string ResultFields(const RuleResult& result, const Expectation& expectation);

/// As Python's `isoformat`, without a zone.
std::string PythonTime(std::int64_t micros);

}  // namespace fireline::gx
