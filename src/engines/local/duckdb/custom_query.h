#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "engines/local/table.h"
#include "expr/parameters.h"

namespace fireline {

/// The rows that a query knows as `primary`.
struct QuerySource {
  const Schema& schema;
  /// Hands every row to the sink in order, a batch at a time and one call at a time, though
  /// perhaps from other threads.
  std::function<Status(std::span<const ColumnRequest>, const Chunk::BatchSink&)> read;
};

struct QueryOptions {
  Parameters parameters;  ///< Each `${K}` becomes a literal.
  std::int64_t now = 0;   ///< What `current_timestamp` and `current_date` give.
  int threads = 1;
  bool show_cells = true;  ///< False if an error must not quote a cell.
  std::stop_token stop;
};

/// The columns of `primary` that a query may read, each in the view that has its schema type.
Result<std::vector<ColumnRequest>> ColumnsOfQuery(const std::string& sql, const Schema& schema);

/// Runs each query on DuckDB, which sees `primary` and nothing else, and gives its only cell.
/// Spark's quoting is accepted. The outer error means that the source could not be read, or a stop.
Result<std::vector<Result<Value>>> RunScalarQueries(std::span<const std::string> queries,
                                                    const QuerySource& source,
                                                    const QueryOptions& options);

}  // namespace fireline
