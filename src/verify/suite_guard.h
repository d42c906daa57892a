#pragma once

#include "expr/dialect.h"
#include "fireline/check.h"
#include "rules/suite.h"

namespace fireline {

Status GuardSuite(const Suite& suite, Dialect dialect, const CheckOptions& options);

}  // namespace fireline
