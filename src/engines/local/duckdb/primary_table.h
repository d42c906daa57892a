#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <arrow/type_fwd.h>

#include "engines/local/column/batch.h"
#include "engines/local/duckdb/connection.h"

namespace fireline {

/// Fills DuckDB's table `primary` with some columns of our scan. A column that DuckDB cannot take
/// must spoil only the queries that read it, so its fault is kept, and it is null from there on.
class PrimaryTableLoader {
 public:
  /// The connection must outlive the loader.
  PrimaryTableLoader(DuckDbConnection& duckdb, const Schema& schema,
                     std::span<const ColumnRequest> requests);

  Status Add(const Batch& batch);
  /// Hands over the rows that wait, and makes the table even if there were none.
  Status Flush();

  /// The first fault among the given columns, which are some of those that were loaded.
  [[nodiscard]] Status CheckColumns(std::span<const ColumnRequest> columns) const;

 private:
  struct Loaded {
    std::size_t column = 0;
    Status fault;
  };

  DuckDbConnection& duckdb_;
  std::vector<Loaded> columns_;
  std::shared_ptr<arrow::Schema> schema_;
  arrow::RecordBatchVector waiting_;
};

}  // namespace fireline
