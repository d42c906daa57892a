#include "engines/local/duckdb/file_query.h"

#include "core/error.h"
#include "engines/local/duckdb/connection.h"
#include "expr/guard.h"

namespace fireline {
namespace {

Result<DuckDbConnection> OpenForFiles(bool one_thread) {
  DuckDbConnection duckdb = FIRELINE_TRY(DuckDbConnection::Open());
  if (one_thread) FIRELINE_TRY(duckdb.Query("SET threads = 1"));
  // INSTALL makes its folder before it fetches anything, and there it cannot.
  FIRELINE_TRY(duckdb.Query(
      fmt::format("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET temp_directory = {};"
                  "SET extension_directory = '/dev/null'; SET lock_configuration = true",
                  QuoteDuckDbString(SpillFolder()))));
  return duckdb;
}

}  // namespace

Status RunOnFiles(const std::string& sql, const ResultSink& sink, const std::stop_token& stop) {
  Status ran = FIRELINE_TRY(OpenForFiles(false)).Stream(sql, sink, stop);
  const bool cause_is_lost = !ran && ran.error().message.starts_with("INTERRUPT Error");
  if (!cause_is_lost || !CheckReadOnly(sql, Lexicon::kDuckDb)) return ran;
  // When a worker fails in mid-result, DuckDB says only that the others were interrupted. With
  // one thread it names the cause, such as the line of a CSV file.
  const ResultSink drain{[](auto) { return Status{}; }, [](auto) { return Result<bool>(true); }};
  FIRELINE_TRY(FIRELINE_TRY(OpenForFiles(true)).Stream(sql, drain, stop));
  return ran;
}

}  // namespace fireline
