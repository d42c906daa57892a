#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fireline::lineage {

struct JdbcName {
  std::string platform;
  std::string space;  ///< `postgres://db:5432`
  std::string name;   ///< `db[.schema].table`
};

JdbcName NameOfJdbcTable(std::string_view url, const std::string& table);

/// Whether Spark's `dbtable` or `query` option names one table, whose columns are then its own.
bool IsJdbcTable(std::string_view source);
/// That table, or those that the query reads.
std::vector<std::string> TablesOfJdbcSource(const std::string& source);

}  // namespace fireline::lineage
