#pragma once

#include <cstdint>
#include <string>

#include "engines/sql/session.h"

namespace fireline {

/// `Dataset::CheckFolder` on a server, for a query of all that will be read.
Status CheckClusterFolder(SqlSession& session, const std::string& query, const std::string& folder,
                          bool overwrite);

/// Has Spark write a query's rows as Parquet, and gives their number.
Result<std::int64_t> WriteClusterFolder(SqlSession& session, const std::string& query,
                                        const std::string& folder, bool overwrite);

}  // namespace fireline
