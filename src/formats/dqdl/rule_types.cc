#include <algorithm>
#include <array>
#include <limits>
#include <ranges>
#include <utility>

#include "expr/guard.h"
#include "formats/dqdl/lowering.h"

namespace fireline::dqdl {
namespace {

constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();

Result<Rule> LowerMetric(const Lowering& from) {
  return MetricOn(from.type.analyzer, from.parameters);
}

/// Deequ counts a histogram's bins, of which null is one.
Result<Rule> LowerDistinctValuesCount(const Lowering& from) {
  Rule rule = MetricOn("histogram", from.parameters);
  std::get<MetricRule>(rule.body).arguments.values["max_detail_bins"] = Value::Double(1);
  return rule;
}

Result<Rule> LowerIsComplete(const Lowering& from) {
  return Rule{"not_null", from.parameters, RowRule{NotNullTest{}}};
}

Result<Rule> LowerIsUnique(const Lowering& from) {
  return Rule{"unique", from.parameters, RowRule{UniqueTest{}}};
}

Result<Rule> LowerIsPrimaryKey(const Lowering& from) {
  std::vector<Rule> parts = {FIRELINE_TRY(LowerIsUnique(from))};
  for (const std::string& column : from.parameters)
    parts.push_back({"not_null", {column}, RowRule{NotNullTest{}}});
  return Joined(true, std::move(parts));
}

Result<Rule> LowerColumnExists(const Lowering& from) {
  Rule rule = MetricOn("column_exists", from.parameters);
  std::get<MetricRule>(rule.body).conditions = {{Condition::Relation::kEquals, {"1"}}};
  return rule;
}

Result<Rule> LowerColumnNames(const Lowering& from) {
  // Unlike the pattern of `matches`, a parameter loses its escapes.
  Operand pattern = from.entry.parameters[0];
  pattern.spelling = pattern.text;
  return Rule{"column_names_match", {}, ColumnNamesRule{{FIRELINE_TRY(from.RegexOf(pattern))}}};
}

/// With a condition the query gives one number. Without, it gives the rows that pass.
Result<Rule> LowerCustomSql(const Lowering& from) {
  const Entry& entry = from.entry;
  const Comparison* threshold = from.FindTag("threshold");
  if (entry.comparison && threshold != nullptr)
    return from.document.ErrorAt(threshold->offset,
                                 "CustomSql takes a condition or a threshold, not both");
  Rule rule = MetricOn("custom_sql");
  auto& body = std::get<MetricRule>(rule.body);
  std::string sql = entry.parameters[0].text;
  // A statement that writes stays as it is, for the engine's guard to refuse.
  const Status guarded = CheckReadOnly(sql, Dialect::kSpark);
  const bool writes = !guarded && guarded.error().kind == ErrorKind::kRefused;
  if (!entry.comparison && !from.is_analyzer && !writes) {
    sql.erase(sql.find_last_not_of("; \t\r\n") + 1);
    sql = fmt::format(
        "SELECT CAST((SELECT count(*) FROM ({}\n) AS passing) AS DOUBLE) / nullif(count(*), 0) "
        "FROM primary",
        sql);
    body.conditions = {{Condition::Relation::kEquals, {"1"}}};
  }
  body.arguments.values["sql"] = Value::String(std::move(sql));
  return rule;
}

Result<Rule> RefuseFileRule(const Lowering& from) {
  return EvaluationError("Fireline cannot run {}, which is about files in S3 and not about rows",
                         from.type.name);
}

Result<Rule> RefuseDetectAnomalies(const Lowering& /*from*/) {
  return EvaluationError(
      "Fireline cannot run DetectAnomalies, which is AWS Glue's own model; an 'anomaly' condition "
      "in a YAML suite judges a metric by its history");
}

Result<Rule> RefuseAllStatistics(const Lowering& from) {
  return from.document.ErrorAt(from.entry.offset, "AllStatistics belongs under 'Analyzers'");
}

constexpr RuleType MetricType(std::string_view name, std::string_view analyzer,
                              std::size_t fewest = 1, std::size_t most = 1) {
  return {name, LowerMetric, RuleType::Takes::kBounds, fewest, most, true, analyzer};
}

constexpr auto kRuleTypes = [] {
  using enum RuleType::Takes;
  return std::to_array<RuleType>({
      MetricType("RowCount", "size", 0, 0),
      MetricType("Completeness", "completeness"),
      MetricType("Uniqueness", "uniqueness", 1, kAnyNumber),
      MetricType("UniqueValueRatio", "unique_value_ratio", 1, kAnyNumber),
      MetricType("DuplicateRowCount", "duplicate_row_count", 0, kAnyNumber),
      MetricType("ZerosCount", "zeros_count"),
      MetricType("Entropy", "entropy"),
      MetricType("Mean", "mean"),
      MetricType("Sum", "sum"),
      MetricType("StandardDeviation", "standard_deviation"),
      MetricType("Variance", "variance"),
      MetricType("Skewness", "skewness"),
      MetricType("Kurtosis", "kurtosis"),
      MetricType("Range", "range"),
      MetricType("InterquartileRange", "interquartile_range"),
      MetricType("ColumnCorrelation", "correlation", 2, 2),
      {"ColumnCount", LowerMetric, kBounds, 0, 0, false, "column_count"},
      {"DistinctValuesCount", LowerDistinctValuesCount, kBounds, 1, 1, true, "histogram"},
      {"CustomSql", LowerCustomSql, kAnything, 1, 1, false, "custom_sql"},
      {"IsComplete", LowerIsComplete, kNothing},
      {"IsUnique", LowerIsUnique, kNothing, 1, kAnyNumber},
      {"IsPrimaryKey", LowerIsPrimaryKey, kNothing, 1, kAnyNumber},
      {"ColumnExists", LowerColumnExists, kNothing, 1, 1, false},
      {"ColumnNamesMatchPattern", LowerColumnNames, kNothing, 1, 1, false},
      {"ColumnValues", LowerColumnValues, kTest},
      {"ColumnLength", LowerColumnLength, kTest},
      {"ColumnDataType", LowerColumnDataType, kTest},
      {"DataFreshness", LowerDataFreshness, kTest},
      {"RowCountMatch", LowerRowCountMatch},
      {"SchemaMatch", LowerSchemaMatch, kBounds, 1, 1, false},
      {"AggregateMatch", LowerAggregateMatch, kBounds, 2, 2},
      {"DatasetMatch", LowerDatasetMatch, kBounds, 2, 3},
      {"ReferentialIntegrity", LowerReferentialIntegrity, kBounds, 2, 2},
      {"AllStatistics", RefuseAllStatistics, kAnything},
      {"DetectAnomalies", RefuseDetectAnomalies, kAnything, 1, kAnyNumber},
      {"FileMatch", RefuseFileRule, kAnything, 0, 2},
      {"FileUniqueness", RefuseFileRule, kAnything, 0, 1},
      {"FileFreshness", RefuseFileRule, kAnything, 0, 1},
      {"FileSize", RefuseFileRule, kAnything, 0, 1},
  });
}();

}  // namespace

const RuleType* FindRuleType(std::string_view name) {
  const auto* found = std::ranges::find(kRuleTypes, name, &RuleType::name);
  return found == kRuleTypes.end() ? nullptr : found;
}

std::vector<std::string_view> RuleTypeNames() {
  return {std::from_range, std::views::transform(kRuleTypes, &RuleType::name)};
}

}  // namespace fireline::dqdl
