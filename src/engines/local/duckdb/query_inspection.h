#pragma once

#include <string>
#include <vector>

#include "engines/local/column/batch.h"
#include "engines/local/duckdb/connection.h"

namespace fireline {

/// Has DuckDB parse a query in its own dialect, without running it, and gives the columns of
/// `primary` that it may read, in the schema's order. Refuses a statement that writes, and a table
/// function that reaches beyond its arguments.
Result<std::vector<ColumnRequest>> InspectQuery(DuckDbConnection& duckdb, const std::string& sql,
                                                const Schema& schema);

}  // namespace fireline
