#pragma once

#include <string>
#include <string_view>

#include "expr/dialect.h"
#include "fireline/error.h"

namespace fireline::sql_print {

/// Rewrites a pattern of Java 21 as one that means the same to the server: to whichever Java runs
/// Spark, or to Trino's Joni. Groups keep their numbers, but on Trino not their names.
Result<std::string> ServerRegex(std::string_view pattern, Dialect dialect);

}  // namespace fireline::sql_print
