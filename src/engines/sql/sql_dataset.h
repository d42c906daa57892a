#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "engines/dataset.h"
#include "engines/sql/relation.h"
#include "expr/parameters.h"

namespace fireline {

struct SqlOptions {
  Parameters parameters;  ///< For whole queries.
  std::int64_t now = 0;
  bool show_cells = true;  ///< False if no error or query may quote a cell.
  /// If set, the measures' queries are added to it in place of being run, and find no rows.
  std::vector<std::string>* dry_run = nullptr;
  std::stop_token stop;  ///< For the local files that rules refer to; the session has its own.
};

/// The engine for Spark and Trino. Only aggregates and examples leave the server. The session must
/// outlive the dataset.
std::unique_ptr<Dataset> MakeSqlDataset(SqlSession& session, Relation relation, SqlOptions options);

}  // namespace fireline
