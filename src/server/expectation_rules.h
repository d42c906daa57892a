#pragma once

#include <vector>

#include "rules/suite.h"
#include "store/registry.h"

namespace fireline::server {

/// The rule that `check` makes of each of a suite's assertions.
std::vector<Rule> RulesOf(const TableSuite& suite);

/// The same for an expectation outside any suite. One that `check` cannot read is still named.
Rule RuleOf(const Assertion& assertion);

}  // namespace fireline::server
