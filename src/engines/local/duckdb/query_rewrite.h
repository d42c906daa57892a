#pragma once

#include <string>
#include <string_view>

#include "engines/local/duckdb/custom_query.h"
#include "expr/respelling.h"

namespace fireline {

/// Respells a query that is quoted as for Spark so that DuckDB reads the same names and strings,
/// and puts literals in the place of parameters and of the clock. Refuses what the guard refuses.
/// Without `options`, the result is good for parsing alone.
Result<std::string> RewriteForDuckDb(std::string_view sql, const QueryOptions* options);

}  // namespace fireline
