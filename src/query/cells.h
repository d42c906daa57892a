#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/error.h"
#include "engines/sql/session.h"

namespace fireline {

// The shape of an answer to SHOW or DESCRIBE is the server's choice, so no position is trusted.

inline Value CellOf(std::span<const Value> row, std::size_t column) {
  return column < row.size() ? row[column] : Value();
}

/// Empty for a null.
inline std::string TextOf(std::span<const Value> row, std::size_t column) {
  return column < row.size() && !row[column].is_null() ? row[column].ToString() : "";
}

/// A row of Trino's DESCRIBE is name, type, extra and comment, which is empty if there is none.
inline Value TrinoComment(std::span<const Value> row) {
  return TextOf(row, 3).empty() ? Value() : row[3];
}

/// The first row of a result; no cells if there is none.
inline Result<std::vector<Value>> FetchRow(SqlSession& session, const std::string& sql) {
  ResultRows rows = FIRELINE_TRY(FetchAll(session, sql));
  return rows.empty() ? std::vector<Value>() : std::move(rows.front());
}

}  // namespace fireline
