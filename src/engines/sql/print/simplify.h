#pragma once

#include "expr/expr.h"

namespace fireline::sql_print {

/// The same meaning in the shape that reads and prunes best: constants are computed here, casts
/// that change nothing are gone, `and` and `or` are flat, and a range of constants is a `between`.
Result<ExprPtr> Simplify(const ExprPtr& expr);

}  // namespace fireline::sql_print
