#pragma once

#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "engines/local/duckdb/connection.h"
#include "engines/local/text/csv/layout.h"

namespace fireline::text {

/// Finds the dialects of a table's files, with DuckDB's `sniff_csv`. Thread-safe.
class Sniffer {
 public:
  /// The layout of a sample under the dialect that suits it best. That is `expected` unless
  /// another does better, and DuckDB is not even loaded for a file that `expected` plainly suits.
  Result<Layout> Sniff(const Block& sample, Dialect expected, const CellRules& rules);

 private:
  Result<std::vector<Dialect>> Suggest(std::string_view sample, const ReadOptions& read);

  std::mutex mutex_;
  std::optional<DuckDbConnection> duckdb_;
};

}  // namespace fireline::text
