#include "formats/gx/row_condition.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/loose_time.h"
#include "core/text.h"
#include "expr/parser.h"
#include "expr/quoting.h"
#include "formats/gx/token_reader.h"

namespace fireline::gx {
namespace {

constexpr auto kRelations = std::to_array<std::string_view>({"==", "!=", "<=", ">=", "<", ">"});

Result<std::string> SqlRelation(std::string_view relation) {
  if (!std::ranges::contains(kRelations, relation))
    return EvaluationError("unknown operator {}", Quoted(relation));
  return relation == "==" ? "=" : std::string(relation);
}

/// `col("x")` or `date("…")`
Result<std::string> ArgumentOf(std::string_view function, TokenReader& tokens) {
  FIRELINE_TRY(tokens.Expect(function));
  FIRELINE_TRY(tokens.Expect("("));
  std::string argument = FIRELINE_TRY(tokens.Take(Token::Kind::kString));
  FIRELINE_TRY(tokens.Expect(")"));
  return argument;
}

Result<std::string> TermValue(TokenReader& tokens) {
  if (tokens.Sees(Token::Kind::kString)) return InSqlQuotes(*tokens.Take(Token::Kind::kString));
  if (tokens.Sees("date")) {
    const std::string text = FIRELINE_TRY(ArgumentOf("date", tokens));
    const std::optional<std::int64_t> micros = ParseLooseTime(text);
    if (!micros) return EvaluationError("{} is no date", Quoted(text));
    return "timestamp " + InSqlQuotes(FormatTimestamp(*micros));
  }
  if (tokens.Sees("true") || tokens.Sees("false")) return tokens.Take(Token::Kind::kWord);
  const std::string sign = tokens.Take("-") ? "-" : "";
  return sign + FIRELINE_TRY(tokens.Take(Token::Kind::kNumber));
}

/// Great Expectations' own dialect of one term.
Result<std::string> TermSql(std::string_view text) {
  TokenReader tokens = FIRELINE_TRY(TokenReader::Of(text));
  std::string sql = SqlName(FIRELINE_TRY(ArgumentOf("col", tokens)));
  if (tokens.Take(".")) {
    for (const char* part : {"notnull", "(", ")"}) FIRELINE_TRY(tokens.Expect(part));
    sql += " IS NOT NULL";
  } else {
    sql += ' ' + FIRELINE_TRY(SqlRelation(FIRELINE_TRY(tokens.Take(Token::Kind::kSymbol))));
    sql += ' ' + FIRELINE_TRY(TermValue(tokens));
  }
  FIRELINE_TRY(tokens.ExpectEnd());
  return sql;
}

Result<std::string> ColumnSql(const Json& condition, std::string_view key) {
  const Json& column = MemberOf(condition, key);
  return SqlName(FIRELINE_TRY(AsText(column.is_object() ? MemberOf(column, "name") : column, key)));
}

Result<std::string> ParameterSql(const Json& value) {
  const Constant constant = FIRELINE_TRY(AsConstant(value, "parameter"));
  return constant.quoted ? InSqlQuotes(constant.text) : constant.text;
}

Result<std::string> ComparisonSql(const Json& condition, bool with_column) {
  const std::string column = FIRELINE_TRY(ColumnSql(condition, "column"));
  const std::string relation = FIRELINE_TRY(AsText(MemberOf(condition, "operator"), "operator"));
  const Json& parameter = MemberOf(condition, "parameter");
  if (with_column || (relation != "IN" && relation != "NOT_IN")) {
    const std::string other =
        FIRELINE_TRY(with_column ? ColumnSql(condition, "other_column") : ParameterSql(parameter));
    return fmt::format("{} {} {}", column, FIRELINE_TRY(SqlRelation(relation)), other);
  }
  if (!parameter.is_array()) return EvaluationError("{} takes a list", relation);
  if (parameter.empty()) return relation == "IN" ? "false" : "true";
  std::vector<std::string> members;
  for (const Json& member : parameter) members.push_back(FIRELINE_TRY(ParameterSql(member)));
  return fmt::format("{} {}IN ({})", column, relation == "IN" ? "" : "NOT ",
                     fmt::join(members, ", "));
}

/// A text whose dialect is not named: Spark's, or pandas' if only that reads it.
Result<std::string> UnlabelledSql(const std::string& text) {
  if (TrimBlanks(text).starts_with("col(")) return TermSql(text);
  const Result<std::string> from_pandas = PandasQuerySql(text);
  const bool has_connective =
      std::ranges::any_of(std::array{" & ", " | ", ")&(", ")|(", "~("},
                          [&](const char* sign) { return text.contains(sign); });
  return from_pandas && (has_connective || !ParseExpression(text)) ? from_pandas : text;
}

/// `parser` is the entry's `condition_parser`, or empty.
Result<std::string> BackEndSql(const std::string& text, std::string_view parser) {
  if (parser == "spark") return text;
  return parser == "pandas" ? PandasQuerySql(text) : UnlabelledSql(text);
}

Result<std::string> ConditionSql(const Json& condition, std::string_view parser) {
  const std::string type = FIRELINE_TRY(AsText(MemberOf(condition, "type"), "type"));
  if (type == "comparison" || type == "column_comparison")
    return ComparisonSql(condition, type != "comparison");
  if (type == "nullity") {
    const bool is_null = MemberOf(condition, "is_null") == true;
    return FIRELINE_TRY(ColumnSql(condition, "column")) + (is_null ? " IS NULL" : " IS NOT NULL");
  }
  if (type == "pass_through") {
    constexpr std::string_view kKey = "pass_through_filter";
    return BackEndSql(FIRELINE_TRY(AsText(MemberOf(condition, kKey), kKey)), parser);
  }
  if (type != "and" && type != "or") return EvaluationError("unknown type {}", Quoted(type));
  const Json& conditions = MemberOf(condition, "conditions");
  if (!conditions.is_array() || conditions.empty())
    return EvaluationError("{} takes a list of conditions", Quoted(type));
  std::vector<std::string> parts;
  for (const Json& part : conditions) parts.push_back(FIRELINE_TRY(ConditionSql(part, parser)));
  return fmt::format("({})", fmt::join(parts, type == "and" ? ") AND (" : ") OR ("));
}

Result<std::string> RowConditionSql(const Json& condition, Kwargs& kwargs) {
  static constexpr auto kParsers = std::to_array<std::string_view>(
      {"spark", "pandas", "great_expectations", "great_expectations__experimental__"});
  const std::size_t choice = FIRELINE_TRY(kwargs.Choice("condition_parser", kParsers));
  const std::string_view parser = kwargs.Has("condition_parser") ? kParsers.at(choice) : "";
  if (condition.is_object()) return ConditionSql(condition, parser);
  const std::string text = FIRELINE_TRY(AsText(condition, "it"));
  return parser.starts_with("great_expectations") ? TermSql(text) : BackEndSql(text, parser);
}

}  // namespace

std::string SqlName(std::string_view name) {
  if (std::ranges::all_of(name, IsAsciiWordByte)) {
    const Result<ExprPtr> read = ParseExpression(name);
    if (read && (*read)->kind == Expr::Kind::kName) return std::string(name);
  }
  return InBackticks(name);
}

Result<std::optional<Sql>> ReadRowCondition(Kwargs& kwargs) {
  const Json& condition = kwargs.Get("row_condition");
  kwargs.Get("condition_parser");
  if (condition.is_null() || condition == Json("")) return std::nullopt;
  const Result<std::string> sql = RowConditionSql(condition, kwargs);
  if (!sql) return EvaluationError("row_condition: {}", sql.error().message);
  return Sql{*sql, ParseExpression(*sql)};
}

}  // namespace fireline::gx
