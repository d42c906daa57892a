#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expr/dialect.h"
#include "expr/parameters.h"

namespace fireline {

/// Makes a user's whole query fit to stand in brackets inside one of ours: parameters and the
/// clock become literals, and comments and a closing semicolon go. On Trino, backticks make a name
/// too. Refuses what the guard refuses. Brackets that could close ours are an evaluation error.
Result<std::string> EmbedQuery(std::string_view sql, Dialect dialect, const Parameters& parameters,
                               std::int64_t now);

/// Reads a table's name of one or more parts, each bare or quoted, and quotes it for the dialect.
/// Anything else is a usage error.
Result<std::string> TableNameSql(std::string_view name, Dialect dialect);

/// The two halves of `TableNameSql`.
Result<std::vector<std::string>> SplitTableName(std::string_view name);
std::string TableNameSql(std::span<const std::string> parts, Dialect dialect);

}  // namespace fireline
