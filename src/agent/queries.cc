#include "agent/queries.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/sql/embedded_query.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"
#include "expr/respelling.h"
#include "expr/token_outline.h"

namespace fireline::agent {
namespace {

/// In a form that DuckDB reads too.
std::string PortableLiteral(const Value& value, Dialect dialect) {
  if (value.type().id() == TypeId::kDate)
    return fmt::format("DATE '{}'", FormatDate(value.integer()));
  if (value.type().id() == TypeId::kTimestamp)
    return fmt::format("TIMESTAMP '{}+00:00'", FormatTimestamp(value.integer()));
  return sql_print::TextSql(value.string(), dialect);
}

Result<std::string> Requote(std::string_view what, std::string_view sql, Lexicon from, Dialect to,
                            std::int64_t now) {
  const Parameters none;
  Result<std::string> query = RespellQuery(
      sql, {.from = from,
            .to = LexiconOf(to),
            .parameters = &none,
            .now = now,
            .name = [=](std::string_view name) { return NameSql(name, to); },
            .literal = [=](const Value& value) { return PortableLiteral(value, to); }});
  if (!query) query.error().message.insert(0, fmt::format("{}: ", what));
  return query;
}

TokenOutline TrinoTokensOf(std::string_view sql) {
  return TokenOutline(Tokenize(sql, Lexicon::kTrino).value_or({}));
}

/// A config does not name its dialect, and `"x"` is a name to Trino and a string to Spark. Where
/// the text does not tell, a name is the safer guess: a wrong one is an error, not other rows.
Lexicon LexiconOfRows(const TableConfig& table, Dialect engine) {
  const TokenOutline tokens = TrinoTokensOf(table.quality_query);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.Is(at, Token::Kind::kQuotedName)) continue;
    if (table.quality_query[tokens[at].offset] == '`') return Lexicon::kSpark;
    if (tokens.Is(at - 1, {".", "from", "join"}) || tokens.Is(at + 1, {"."}))
      return Lexicon::kTrino;
  }
  return table.is_read_through_trino ? Lexicon::kTrino : LexiconOf(engine);
}

/// The first name of three parts, in lower case.
std::optional<std::string> FirstWholeName(std::string_view sql) {
  const TokenOutline tokens = TrinoTokensOf(sql);
  for (std::size_t at = 0; at + 4 < tokens.size(); ++at) {
    if (tokens.Is(at + 1, {"."}) && tokens.Is(at + 3, {"."}))
      return fmt::format("{}.{}.{}", tokens.Name(at), tokens.Name(at + 2), tokens.Name(at + 4));
  }
  return std::nullopt;
}

/// A rule reads the table that it is assigned to. One that names another was written for another.
Status CheckRuleIsForTable(std::string_view from, const TableConfig& table) {
  const std::optional<std::string> named = FirstWholeName(from);
  std::optional<std::string> own = FirstWholeName(table.custom_sql_source);
  const TableName& name = table.name;
  if (!own && name.IsWhole())
    own = AsciiLower(fmt::format("{}.{}.{}", name.catalog, name.schema, name.table));
  if (!named || !own || named == own) return {};
  return EvaluationError("it reads {}, but is a rule of {}", Quoted(*named), Quoted(*own));
}

/// What a rule's other clauses call its table: the alias of `FROM name [AS] alias`, or its own
/// name.
std::string AliasOf(std::string_view from, const TableConfig& table) {
  const TokenOutline tokens = TrinoTokensOf(from);
  std::size_t at = 1;
  while (tokens.Is(at, {"."})) at += 2;
  if (tokens.Is(at, {"as"})) ++at;
  const bool has_alias = at + 1 == tokens.size() && !tokens.Name(at).empty();
  return has_alias ? tokens[at].text : table.name.table;
}

std::string ClauseOf(const Json& clauses, std::string_view keyword) {
  return std::string(TrimBlanks(TextIn(clauses, keyword).value_or("")));
}

/// The items of a SELECT that has only names and numbers, as they are written. `*` has none.
std::optional<std::vector<std::string>> PlainItemsOf(const std::string& select) {
  using enum Token::Kind;
  std::vector<std::string> items;
  if (select == "*") return items;
  const TokenOutline tokens = TrinoTokensOf(select);
  for (std::size_t at = 0;
       tokens.Is(at, kWord) || tokens.Is(at, kQuotedName) || tokens.Is(at, kNumber); at += 2) {
    items.push_back(select.substr(tokens[at].offset, tokens[at].length));
    if (at + 1 == tokens.size()) return items;
    if (!tokens.Is(at + 1, {","})) break;
  }
  return std::nullopt;
}

}  // namespace

Result<std::string> RowsQuery(const TableConfig& table, Dialect dialect, std::int64_t now) {
  if (!table.quality_query.empty())
    return Requote("quality_query", table.quality_query, LexiconOfRows(table, dialect), dialect,
                   now);
  if (!table.name.IsWhole())
    return UsageError("the config has neither a quality_query nor the table's whole name");
  const std::array parts = {table.name.catalog, table.name.schema, table.name.table};
  return "SELECT * FROM " + TableNameSql(parts, dialect);
}

std::string KeepingOrder(const std::string& query, std::int64_t limit) {
  const TokenOutline tokens = TrinoTokensOf(query);
  bool is_open_ended = false;
  for (std::size_t at = 0; at < tokens.size(); at = tokens.After(at)) {
    if (tokens.Is(at, {"order", "limit", "fetch"})) is_open_ended = tokens.Is(at, {"order"});
  }
  return is_open_ended ? fmt::format("{} LIMIT {}", query, limit) : query;
}

Result<std::string> CustomSqlRowsQuery(const TableConfig& table, Dialect dialect,
                                       std::int64_t now) {
  if (dialect != Dialect::kTrino || table.custom_sql_source.empty())
    return RowsQuery(table, dialect, now);
  return Requote("the config's custom_sql", "SELECT * FROM " + table.custom_sql_source,
                 Lexicon::kTrino, dialect, now);
}

Result<std::string> CustomSqlCount(const Json& clauses, const TableConfig& table, Dialect dialect,
                                   std::int64_t now) {
  std::string query;
  for (const std::string_view keyword : {"SELECT", "FROM", "WHERE", "GROUP BY", "HAVING"}) {
    const Json& clause = MemberOf(clauses, keyword);
    if (!clause.is_null() && !clause.is_string())
      return EvaluationError("its {} is not a string", keyword);
    std::string text = ClauseOf(clauses, keyword);
    if (keyword == "SELECT" && text.empty()) return EvaluationError("it has no SELECT");
    if (keyword == "FROM") {
      FIRELINE_TRY(CheckRuleIsForTable(text, table));
      const std::string alias = AliasOf(text, table);
      text = kPrimaryTable;
      if (!alias.empty()) text += " AS " + NameSql(alias, Dialect::kTrino);
    }
    // A line each, so that a comment ends with its clause.
    if (!text.empty()) query += fmt::format("{} {}\n", keyword, text);
  }
  return fmt::format("SELECT count(*) FROM ({}) AS unexpected",
                     FIRELINE_TRY(Requote(kCustomSql, query, Lexicon::kTrino, dialect, now)));
}

std::optional<std::string> CustomSqlAggregate(const Json& clauses, Dialect dialect,
                                              std::int64_t now) {
  constexpr std::string_view kSelect = "SELECT ";
  const std::optional<std::vector<std::string>> items = PlainItemsOf(ClauseOf(clauses, "SELECT"));
  const std::string where = ClauseOf(clauses, "WHERE");
  if (!items || where.empty() || !ClauseOf(clauses, "GROUP BY").empty() ||
      !ClauseOf(clauses, "HAVING").empty()) {
    return std::nullopt;
  }
  std::string cases = fmt::format("WHEN ({}\n) THEN 1", where);
  // These count nothing, but a column that is gone is an error, as it is in the rule's own query.
  for (const std::string& item : *items) cases += fmt::format(" WHEN {} IS NULL THEN NULL", item);
  const Result<std::string> query =
      Requote(kCustomSql, fmt::format("{}count(CASE {} END)", kSelect, cases), Lexicon::kTrino,
              dialect, now);
  return query ? std::optional(query->substr(kSelect.size())) : std::nullopt;
}

}  // namespace fireline::agent
