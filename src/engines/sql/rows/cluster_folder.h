#pragma once

#include <cstdint>
#include <string>

#include "engines/sql/relation.h"

namespace fireline {

/// `Dataset::CheckFolder` on a server.
Status CheckClusterFolder(SqlSession& session, const Relation& source, const std::string& folder,
                          bool overwrite);

/// Has Spark write a query's rows as Parquet, and gives their number.
Result<std::int64_t> WriteClusterFolder(SqlSession& session, const std::string& query,
                                        const std::string& folder, bool overwrite);

}  // namespace fireline
