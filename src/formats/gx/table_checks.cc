#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/lexer.h"
#include "formats/gx/lowering.h"

namespace fireline::gx {
namespace {

Result<std::optional<std::vector<std::string>>> TextsIfAny(Kwargs& kwargs, std::string_view name) {
  if (!kwargs.Has(name)) return std::nullopt;
  return FIRELINE_TRY(kwargs.Texts(name));
}

Status BeOfType(Lowering& entry) {
  DeclaredTypeTest test;
  if (entry.kwargs.Has("type_")) test.names = {{FIRELINE_TRY(entry.kwargs.Text("type_"))}};
  return entry.Set(std::move(test));
}

Status BeInTypeList(Lowering& entry) {
  return entry.Set(DeclaredTypeTest{FIRELINE_TRY(TextsIfAny(entry.kwargs, "type_list"))});
}

Status Exist(Lowering& entry) {
  entry.expectation.shape = Expectation::Shape::kOnlyFacts;
  if (const std::optional<double> index = FIRELINE_TRY(entry.kwargs.Number("column_index"))) {
    if (*index != std::floor(*index) || std::abs(*index) > INT32_MAX)
      return EvaluationError("column_index must be a whole number, not {}", *index);
    // To 0.18, index 0 is no index.
    if (*index != 0 || !entry.is_legacy)
      return entry.Set(ColumnPositionTest{static_cast<int>(*index)});
  }
  const Condition is_there{Condition::Relation::kEquals, {"1"}};
  return entry.Native("column_exists", MetricRule{FindAnalyzer("column_exists"), {}, {is_there}});
}

Status ColumnsMatchList(Lowering& entry) {
  return entry.Set(ColumnOrderTest{FIRELINE_TRY(TextsIfAny(entry.kwargs, "column_list"))});
}

Status ColumnsMatchSet(Lowering& entry) {
  const bool is_exact =
      FIRELINE_TRY(entry.kwargs.Flag("exact_match", !entry.kwargs.IsGivenAsNull("exact_match")));
  return entry.Set(ColumnSetTest{
      FIRELINE_TRY(TextsIfAny(entry.kwargs, "column_set")).value_or(std::vector<std::string>{}),
      !is_exact});
}

Status RowCountEqualOther(Lowering& entry) {
  const Analyzer* size = FindAnalyzer("size");
  const Reference other{.table = FIRELINE_TRY(entry.kwargs.Text("other_table_name"))};
  return entry.Native(
      "row_count_match",
      RatioRule{{size}, {size, {}, other}, {{Condition::Relation::kEquals, {"1"}}}});
}

/// A query that can stand in brackets, if a line break follows it.
Result<std::string> ReadQuery(Kwargs& kwargs, std::string_view name) {
  std::string query = ReplaceAll(FIRELINE_TRY(kwargs.Text(name)), "{batch}", "primary");
  const Result<std::vector<Token>> tokens = TokenizeStatement(query, Lexicon::kSpark);
  if (!tokens) return query;
  if (tokens->empty()) return EvaluationError("{} is empty", name);
  return query.substr(0, tokens->back().offset + tokens->back().length);
}

Status NoUnexpectedRows(Lowering& entry) {
  const std::string query = FIRELINE_TRY(ReadQuery(entry.kwargs, "unexpected_rows_query"));
  if (entry.rule.name.empty()) entry.rule.name = "no rows come of " + Printable(query, 80);
  const Value sql = Value::String(fmt::format("SELECT count(*) FROM ({}\n) AS unexpected", query));
  return entry.Native("custom_sql", MetricRule{FindAnalyzer("custom_sql"),
                                               {{{"sql", sql}}},
                                               {{Condition::Relation::kEquals, {"0"}}}});
}

Status QueriesMatch(Lowering& entry) {
  QueryMatchTest test{FIRELINE_TRY(ReadQuery(entry.kwargs, "base_query")),
                      FIRELINE_TRY(ReadQuery(entry.kwargs, "comparison_query")),
                      FIRELINE_TRY(entry.kwargs.Share("mostly", 1))};
  entry.kwargs.Get("comparison_data_source_name");
  if (EqualsIgnoreCase(test.base, test.comparison)) {
    return EvaluationError(
        "both queries run on one engine, so they must differ; name the other source's catalog");
  }
  entry.rule.key = "custom_sql";
  entry.expectation.shape = Expectation::Shape::kOnlyFacts;
  return entry.Set(std::move(test));
}

}  // namespace

std::span<const ExpectationType> TableChecks() {
  using enum ExpectationType::On;
  static constexpr auto kTypes = std::to_array<ExpectationType>({
      {"column_values_to_be_of_type", kColumn, BeOfType},
      {"column_type_to_be", kColumn, BeOfType},
      {"column_values_to_be_in_type_list", kColumn, BeInTypeList},
      {"column_to_exist", kColumn, Exist},
      {"table_columns_to_match_ordered_list", kTable, ColumnsMatchList},
      {"table_columns_to_match_set", kTable, ColumnsMatchSet},
      {"table_row_count_to_equal_other_table", kTable, RowCountEqualOther},
      {"unexpected_rows_expectation", kTable, NoUnexpectedRows},
      {"query_results_to_match_comparison", kTable, QueriesMatch},
  });
  return kTypes;
}

}  // namespace fireline::gx
