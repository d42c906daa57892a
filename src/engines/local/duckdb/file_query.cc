#include "engines/local/duckdb/file_query.h"

#include "core/error.h"
#include "engines/local/duckdb/connection.h"

namespace fireline {

Status RunOnFiles(const std::string& sql, const ResultSink& sink, const std::stop_token& stop) {
  DuckDbConnection duckdb = FIRELINE_TRY(DuckDbConnection::Open());
  // INSTALL makes its folder before it fetches anything, and there it cannot.
  FIRELINE_TRY(duckdb.Query(
      fmt::format("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET temp_directory = {};"
                  "SET extension_directory = '/dev/null'; SET lock_configuration = true",
                  QuoteDuckDbString(SpillFolder()))));
  return duckdb.Stream(sql, sink, stop);
}

}  // namespace fireline
