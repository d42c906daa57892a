#include <array>
#include <utility>

#include "fireline/profile.h"
#include "report/json_writer.h"

namespace fireline {
namespace {

std::optional<Value> AsJsonDouble(std::optional<double> number) {
  return number.transform([](double value) { return Value::Double(value); });
}

std::string RatioJson(std::int64_t part, std::int64_t whole) {
  if (whole == 0) return "null";
  return JsonValue(Value::Double(static_cast<double>(part) / static_cast<double>(whole)));
}

std::string HistogramJson(const ColumnProfile& column, std::int64_t rows) {
  std::vector<std::string> bins;
  for (const auto& [value, count] : column.histogram) {
    // Null is `NullValue`, so a cell with that very text goes in quotes.
    std::string label = value.is_null() ? "NullValue" : value.ToString();
    if (!value.is_null() && label == "NullValue") label = "'NullValue'";
    bins.push_back(JsonObject()
                       .Text("value", label)
                       .CountIfAny("count", count)
                       .Json("ratio", RatioJson(count, rows))
                       .ToString());
  }
  return JsonArray(bins, 6);
}

std::string ColumnJson(const ColumnProfile& column, std::int64_t rows, bool only_deequs) {
  const TypeId type = column.type.id();
  JsonObject json;
  json.Text("column", column.name)
      .Text("dataType", ToString(column.data_class))
      .Text("isDataTypeInferred", type == TypeId::kString ? "true" : "false")
      .Json("completeness", RatioJson(column.present, rows))
      .CountIfAny("approximateNumDistinctValues", column.approx_distinct);
  if (!only_deequs) {
    json.Text("type", column.type.ToString())
        .CountIfAny("nullCount", rows - column.present)
        .CountIfAny("minLength", column.min_length)
        .CountIfAny("maxLength", column.max_length);
  }
  const bool deequ_counts = column.data_class != DataClass::kUnknown && type != TypeId::kDecimal &&
                            type != TypeId::kTimestamp;
  if (!column.histogram.empty() && (deequ_counts || !only_deequs))
    json.Json("histogram", HistogramJson(column, rows));

  const bool deequ_measures =
      column.data_class == DataClass::kIntegral || column.data_class == DataClass::kFractional;
  if (deequ_measures || !only_deequs) {
    json.ValueIfAny("mean", AsJsonDouble(column.mean))
        .ValueIfAny("maximum", column.maximum)
        .ValueIfAny("minimum", column.minimum)
        .ValueIfAny("sum", column.sum)
        .ValueIfAny("stdDev", AsJsonDouble(column.standard_deviation));
  }
  if (deequ_measures || (!only_deequs && column.type.IsNumeric())) {
    std::vector<std::string> percentiles;
    percentiles.reserve(column.percentiles.size());
    for (const double value : column.percentiles)
      percentiles.push_back(JsonValue(Value::Double(value)));
    json.Json("approxPercentiles", JsonArray(percentiles));
  }
  return json.ToString(4);
}

std::string ColumnsJson(const Profile& profile, bool only_deequs) {
  std::vector<std::string> columns;
  columns.reserve(profile.columns.size());
  for (const ColumnProfile& column : profile.columns)
    columns.push_back(ColumnJson(column, profile.rows, only_deequs));
  return JsonArray(columns, 2);
}

}  // namespace

std::string_view ToString(DataClass data_class) {
  static constexpr std::array kNames = {"Unknown", "Fractional", "Integral", "Boolean", "String"};
  return kNames.at(std::to_underlying(data_class));
}

std::string RenderDeequJson(const Profile& profile) {
  return JsonObject().Json("columns", ColumnsJson(profile, true)).ToString(0) + '\n';
}

std::string RenderJson(const Profile& profile) {
  return JsonObject()
             .Json("version", "1")
             .Text("source", profile.source)
             .Text("engine", profile.engine)
             .CountIfAny("rows", profile.rows)
             .Json("columns", ColumnsJson(profile, false))
             .Json("notes", JsonList(profile.notes, JsonString, 2))
             .ToString(0) +
         '\n';
}

std::string RenderDeequJson(const SuggestedSuite& suite) {
  std::vector<std::string> suggestions;
  suggestions.reserve(suite.suggestions.size());
  for (const Suggestion& suggestion : suite.suggestions) {
    suggestions.push_back(JsonObject()
                              .Text("constraint_name", suggestion.constraint_name)
                              .Text("column_name", suggestion.column)
                              .Text("current_value", suggestion.current_value)
                              .Text("description", suggestion.description)
                              .Text("suggesting_rule", suggestion.suggesting_rule)
                              .Text("rule_description", suggestion.rule_description)
                              .Text("code_for_constraint", suggestion.code)
                              .ToString(4));
  }
  return JsonObject().Json("constraint_suggestions", JsonArray(suggestions, 2)).ToString(0) + '\n';
}

}  // namespace fireline
