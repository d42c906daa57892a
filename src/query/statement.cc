#include "query/statement.h"

#include <limits>

#include "core/error.h"
#include "engines/connect.h"
#include "engines/local/duckdb/file_query.h"
#include "expr/guard.h"
#include "expr/token_outline.h"

namespace fireline {
namespace {

/// Spark computes a whole result however little of it is read, so it has to be told the cap. One
/// row more shows whether the cap cut anything off.
std::string WithSparkLimit(const std::string& query, std::int64_t max_rows) {
  const TokenOutline tokens(TokenizeStatement(query, Lexicon::kSpark).value());
  if (!tokens.IsBalanced() || max_rows >= std::numeric_limits<std::int32_t>::max()) return query;
  const Token& last = tokens[tokens.size() - 1];
  return fmt::format("({}) LIMIT {}", query.substr(0, last.offset + last.length), max_rows + 1);
}

/// Trino takes no closing semicolon.
std::string WithoutTerminator(const std::string& sql) {
  const Result<std::vector<Token>> tokens = TokenizeStatement(sql, Lexicon::kTrino);
  if (!tokens || tokens->empty()) return sql;
  return sql.substr(0, tokens->back().offset + tokens->back().length);
}

Status RunOnEngine(const StatementRequest& request, Lexicon lexicon, StatementKind kind,
                   const ResultSink& sink, const std::stop_token& stop) {
  if (lexicon == Lexicon::kDuckDb) return RunOnFiles(request.sql, sink, stop);
  const auto session = FIRELINE_TRY(Connect(request.engine, request.connection, stop));
  if (lexicon == Lexicon::kTrino) return session->Run(WithoutTerminator(request.sql), sink);
  const bool is_limited = kind == StatementKind::kQuery && request.max_rows;
  return session->Run(is_limited ? WithSparkLimit(request.sql, *request.max_rows) : request.sql,
                      sink);
}

Result<Lexicon> LexiconOfEngine(const std::string& engine) {
  const std::optional<Dialect> dialect = FIRELINE_TRY(DialectOfEngine(engine));
  return dialect ? LexiconOf(*dialect) : Lexicon::kDuckDb;
}

}  // namespace

Status GuardStatement(const std::string& engine, const std::string& sql) {
  return CheckReadOnly(sql, FIRELINE_TRY(LexiconOfEngine(engine)));
}

Result<StatementOutcome> RunStatement(const StatementRequest& request, const ResultSink& sink,
                                      const std::stop_token& stop) {
  const Lexicon lexicon = FIRELINE_TRY(LexiconOfEngine(request.engine));
  if (!request.allow_writes) FIRELINE_TRY(CheckReadOnly(request.sql, lexicon));

  const StatementKind kind = KindOfStatement(request.sql, lexicon);
  if (kind == StatementKind::kCommand) {
    const ResultSink drain{[](auto) { return Status{}; }, [](auto) { return Result<bool>(true); }};
    FIRELINE_TRY(RunOnEngine(request, lexicon, kind, drain, stop));
    return StatementOutcome::kExecuted;
  }

  std::int64_t rows = 0;
  const auto is_past_cap = [&] { return request.max_rows && rows > *request.max_rows; };
  const auto pass_on = [&](std::span<const Value> row) -> Result<bool> {
    ++rows;
    return is_past_cap() ? false : sink.on_row(row);
  };
  FIRELINE_TRY(RunOnEngine(request, lexicon, kind, {sink.on_columns, pass_on}, stop));
  return is_past_cap() ? StatementOutcome::kCapped : StatementOutcome::kAllRows;
}

}  // namespace fireline
