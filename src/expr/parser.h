#pragma once

#include <string_view>

#include "expr/expr.h"
#include "expr/parameters.h"
#include "fireline/error.h"

namespace fireline {

/// Parses a Spark SQL expression into an unbound tree. `${K}` becomes a literal, or a part of
/// the string literal that holds it. Bad syntax is an evaluation error that gives the position;
/// a parameter without a value is a usage error.
Result<ExprPtr> ParseExpression(std::string_view sql, const Parameters& parameters = {});

/// Parses a type as Spark names it: `bigint`, `long`, `decimal(10, 2)`, `array<string>`.
Result<Type> ParseType(std::string_view text);

}  // namespace fireline
