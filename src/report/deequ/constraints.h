#pragma once

#include <string>

#include "fireline/report.h"

namespace fireline {

// A result in the words that Deequ has for the same constraint.

/// `CompletenessConstraint(Completeness(id,None,None))`
std::string ConstraintDisplay(const RuleResult& result);

/// Why a result failed or could not be evaluated: Deequ's sentence, or ours where it has none.
std::string ConstraintMessage(const RuleResult& result);

}  // namespace fireline
