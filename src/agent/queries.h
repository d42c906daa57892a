#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "agent/config.h"
#include "expr/dialect.h"

namespace fireline::agent {

// A config's SQL, with its names and strings quoted for the engine that will run it. Functions and
// operators stay as they are. All of it has passed the read-only guard.

/// The table's rows, before `scan_limit`: its `quality_query`, or else all of them.
Result<std::string> RowsQuery(const TableConfig& table, Dialect dialect, std::int64_t now);

/// Trino drops the ORDER BY of a subquery that has no limit of its own.
std::string KeepingOrder(const std::string& query, std::int64_t limit);

/// The rows that `custom_sql` rules see.
Result<std::string> CustomSqlRowsQuery(const TableConfig& table, Dialect dialect, std::int64_t now);

/// Counts the rows that a `custom_sql` rule selects from `primary`.
Result<std::string> CustomSqlCount(const Json& clauses, const TableConfig& table, Dialect dialect,
                                   std::int64_t now);

/// For a rule that has a `CustomSqlCount` and only filters the rows: an aggregate over them that
/// gives the same number, and so can share a scan.
std::optional<std::string> CustomSqlAggregate(const Json& clauses, Dialect dialect,
                                              std::int64_t now);

}  // namespace fireline::agent
