#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engines/sql/session.h"

namespace fireline {

/// A small result whose columns are all text, and are named as scq names them.
struct CatalogListing {
  std::vector<std::string> columns;
  ResultRows rows;
};

/// Trino's databases are the schemas of the session's catalog.
Result<CatalogListing> ListDatabases(SqlSession& session);

/// With no `database`, that of a Trino session, or else `default`. `like` loses its `%` signs, and
/// must then be part of the table's name, in any case.
Result<CatalogListing> ListTables(SqlSession& session, std::string_view database,
                                  std::string_view like);

/// On Spark, the rows of DESCRIBE TABLE, with its section on partitions.
Result<CatalogListing> DescribeTable(SqlSession& session, std::string_view table);

}  // namespace fireline
