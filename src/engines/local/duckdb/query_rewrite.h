#pragma once

#include <string>
#include <string_view>

#include "engines/local/duckdb/custom_query.h"

namespace fireline {

/// What a suite's query calls its source.
inline constexpr std::string_view kPrimaryTable = "primary";

/// Respells a query that is quoted as for Spark so that DuckDB reads the same names and strings,
/// and puts literals in the place of parameters and of the clock. Refuses a statement that does
/// not open as a query does. Without `options`, the result is good for parsing alone.
Result<std::string> RewriteForDuckDb(std::string_view sql, const QueryOptions* options);

}  // namespace fireline
