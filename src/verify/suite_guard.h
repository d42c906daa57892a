#pragma once

#include "expr/dialect.h"
#include "fireline/check.h"
#include "rules/suite.h"

namespace fireline {

/// Refuses a suite whose SQL could write, before any connection is made. Other faults of that SQL
/// are left to spoil their own rule.
Status GuardSuite(const Suite& suite, Dialect dialect, const CheckOptions& options);

}  // namespace fireline
