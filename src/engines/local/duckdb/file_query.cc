#include "engines/local/duckdb/file_query.h"

#include <filesystem>

#include "core/error.h"
#include "engines/local/duckdb/connection.h"
#include "expr/guard.h"
#include "expr/lexer.h"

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

/// DuckDB binds a statement twice, and its first look at a pipe would leave no rows for the second.
Status CheckNamesNoPipe(const std::string& sql) {
  for (const Token& token : Tokenize(sql, Lexicon::kDuckDb).value_or({})) {
    std::error_code absent;
    if ((token.kind == Token::Kind::kString || token.kind == Token::Kind::kQuotedName) &&
        std::filesystem::is_fifo(token.text, absent))
      return UsageError("{} is a pipe, which a query cannot read; save it as a file", token.text);
  }
  return {};
}

bool HasLostItsCause(const Error& error) {
  return error.message.starts_with("INTERRUPT Error") ||
         error.message.ends_with("closed pending query result");
}

}  // namespace

Status RunOnFiles(const std::string& sql, const ResultSink& sink, const std::stop_token& stop) {
  FIRELINE_TRY(CheckNamesNoPipe(sql));
  Status ran = FIRELINE_TRY(OpenForFiles(false)).Stream(sql, sink, stop);
  if (ran || !HasLostItsCause(ran.error()) || !CheckReadOnly(sql, Lexicon::kDuckDb)) return ran;
  // When a worker fails in mid-result, DuckDB says only that the others were interrupted. With
  // one thread it names the cause, such as the line of a CSV file.
  const ResultSink drain{[](auto) { return Status{}; }, [](auto) { return Result<bool>(true); }};
  FIRELINE_TRY(FIRELINE_TRY(OpenForFiles(true)).Stream(sql, drain, stop));
  return ran;
}

}  // namespace fireline
