#include "repository/analyzers.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

namespace fireline::repository {
namespace {

/// How an analyzer is spelt in a repository.
struct Spelling {
  std::string_view name;
  std::vector<std::string_view> columns;  ///< A key for each column, or `columns` for a list.
  bool keeps_filter = true;               ///< Whether every release loads its `where`.
  Loadable loadable = Loadable::kByAll;
};

const Spelling* FindSpelling(std::string_view name) {
  using enum Loadable;
  static const std::vector<Spelling> all = {
      {"ApproxCountDistinct", {"column"}},
      {"ApproxQuantile", {"column"}, false},
      {"ApproxQuantiles", {"column"}, false},
      {"Completeness", {"column"}},
      {"Compliance", {"columns"}},
      {"Correlation", {"firstColumn", "secondColumn"}},
      {"CountDistinct", {"columns"}, false},
      {"DataType", {"column"}},
      {"Distinctness", {"columns"}, false},
      {"DuplicateRowCount", {"columns"}, true, kByLater},
      {"Entropy", {"column"}, false},
      {"ExactQuantile", {"column"}, false},
      {"Histogram", {"column"}, false},
      {"HistogramBinned", {"column"}, true, kByLater},
      {"InterquartileRange", {"column"}, true, kByLater},
      {"KLLSketch", {"column"}, false, kByLater},
      {"Kurtosis", {"column"}, true, kByLater},
      {"MaxLength", {"column"}},
      {"Maximum", {"column"}},
      {"Mean", {"column"}},
      {"MinLength", {"column"}},
      {"Minimum", {"column"}},
      {"MutualInformation", {"columns"}, false},
      {"PatternMatch", {"column"}},
      {"Range", {"column"}, true, kByLater},
      {"RatioOfSums", {"numerator", "denominator"}},
      {"Size", {}},
      {"Skewness", {"column"}, true, kByLater},
      {"StandardDeviation", {"column"}},
      {"Sum", {"column"}},
      {"UniqueValueRatio", {"columns"}, false},
      {"Uniqueness", {"columns"}, false},
      {"Variance", {"column"}, true, kByLater},
      {"ZerosCount", {"column"}, true, kByLater},
  };
  const auto found = std::ranges::find(all, name, &Spelling::name);
  return found == all.end() ? nullptr : &*found;
}

enum class Form { kText, kNumber, kWholeNumber, kFlag, kNumbers, kJoinedNumbers };

struct ParameterSpelling {
  std::string_view ours;
  std::string_view theirs;
  Form form;
};

constexpr auto kParameterSpellings = std::to_array<ParameterSpelling>({
    {"instance", "instance", Form::kText},
    {"predicate", "predicate", Form::kText},
    {"pattern", "pattern", Form::kText},
    {"quantile", "quantile", Form::kNumber},
    {"quantiles", "quantiles", Form::kJoinedNumbers},
    {"relative_error", "relativeError", Form::kNumber},
    {"max_detail_bins", "maxDetailBins", Form::kWholeNumber},
    {"agg_column", "aggregateColumn", Form::kText},
    {"compute_frequencies_as_ratio", "computeFrequenciesAsRatio", Form::kFlag},  // Ours alone.
    {"bin_count", "binCount", Form::kWholeNumber},
    {"custom_edges", "customEdges", Form::kNumbers},
    {"include_overflow_bins", "includeOverflowBins", Form::kFlag},
    {"sketch_size", "sketchSize", Form::kWholeNumber},
    {"shrinking_factor", "shrinkingFactor", Form::kNumber},
    {"number_of_buckets", "numberOfBuckets", Form::kWholeNumber},
});

Json ParameterJson(const Value& value, Form form) {
  switch (form) {
    case Form::kText:
      return value.string();
    case Form::kNumber:
      return value.floating();
    case Form::kWholeNumber:
      return static_cast<std::int64_t>(value.floating());
    case Form::kFlag:
      return value.boolean();
    case Form::kNumbers:
      return value.items() | std::views::transform(&Value::floating) |
             std::ranges::to<std::vector>();
    case Form::kJoinedNumbers:
      return fmt::to_string(
          fmt::join(value.items() | std::views::transform(&Value::ToString), ","));
  }
  std::unreachable();
}

std::optional<Value> NumbersIn(const Json& json) {
  if (!json.is_array()) return std::nullopt;
  std::vector<Value> numbers;
  for (const Json& item : json) {
    const std::optional<double> number = NumberIn(item);
    if (!number) return std::nullopt;
    numbers.push_back(Value::Double(*number));
  }
  return Value::Nested(std::move(numbers), Type::Array(TypeId::kDouble));
}

std::optional<Value> ParameterIn(const Json& json, Form form) {
  if (form == Form::kText && json.is_string()) return Value::String(json.get<std::string>());
  if (form == Form::kFlag && json.is_boolean()) return Value::Boolean(json.get<bool>());
  if ((form == Form::kNumber || form == Form::kWholeNumber) && json.is_number())
    return Value::Double(json.get<double>());
  if (form == Form::kJoinedNumbers && json.is_string())
    return NumbersIn(ParseJson('[' + json.get<std::string>() + ']'));
  return form == Form::kNumbers ? NumbersIn(json) : std::nullopt;
}

/// Adds a name or a list of names. A Compliance had no list before Deequ 2.0.4.
bool AddColumns(const Json& json, std::vector<std::string>& columns) {
  for (const Json& column : json) {
    if (!column.is_string()) return false;
    columns.push_back(column.get<std::string>());
  }
  return true;
}

}  // namespace

Loadable LoadableBy(std::string_view analyzer_name) {
  const Spelling* spelling = FindSpelling(analyzer_name);
  return spelling != nullptr ? spelling->loadable : Loadable::kByNone;
}

Json AnalyzerJson(const DeequAnalyzer& analyzer) {
  Json json = {{"analyzerName", analyzer.name}};
  for (const auto [i, key] : std::views::enumerate(FindSpelling(analyzer.name)->columns))
    json[key] = key == "columns" ? Json(analyzer.columns) : Json(analyzer.columns[i]);
  if (analyzer.where) json["where"] = *analyzer.where;
  // Deequ needs these even where they have their defaults.
  if (analyzer.name.starts_with("ApproxQuantile")) json["relativeError"] = 0.01;
  if (analyzer.name == "Histogram") json["maxDetailBins"] = 1000;
  for (const auto& [ours, theirs, form] : kParameterSpellings) {
    if (const auto found = analyzer.parameters.find(ours); found != analyzer.parameters.end())
      json[theirs] = ParameterJson(found->second, form);
  }
  if (json.contains("aggregateColumn")) json["aggregateFunction"] = "sum";
  if (MemberOf(json, "computeFrequenciesAsRatio") == true) json.erase("computeFrequenciesAsRatio");
  if (analyzer.options) {
    json["analyzerOptions"] = {{"nullBehavior", analyzer.options->null_behaviour},
                               {"filteredRow", analyzer.options->filtered_row_outcome}};
  }
  return json;
}

std::optional<DeequAnalyzer> AnalyzerIn(const Json& json) {
  DeequAnalyzer analyzer{.name = TextIn(json, "analyzerName").value_or(""),
                         .where = TextIn(json, "where")};
  const Spelling* spelling = FindSpelling(analyzer.name);
  if (spelling == nullptr) return std::nullopt;
  for (const std::string_view key : spelling->columns) {
    if (!AddColumns(MemberOf(json, key), analyzer.columns)) return std::nullopt;
  }
  for (const auto& [ours, theirs, form] : kParameterSpellings) {
    if (MemberOf(json, theirs).is_null()) continue;
    const std::optional<Value> value = ParameterIn(MemberOf(json, theirs), form);
    if (!value) return std::nullopt;
    analyzer.parameters.emplace(ours, *value);
  }
  if (TextIn(json, "aggregateFunction") != "sum") analyzer.parameters.erase("agg_column");
  if (const Json& options = MemberOf(json, "analyzerOptions"); options.is_object()) {
    analyzer.options = {TextIn(options, "nullBehavior").value_or("Ignore"),
                        TextIn(options, "filteredRow").value_or("TRUE")};
  }
  return analyzer;
}

bool DeequSimplifies(const Json& analyzer) {
  const Spelling* spelling = FindSpelling(TextIn(analyzer, "analyzerName").value_or(""));
  return (spelling != nullptr && !spelling->keeps_filter && analyzer.contains("where")) ||
         analyzer.contains("computeFrequenciesAsRatio") ||
         TextIn(MemberOf(analyzer, "analyzerOptions"), "nullBehavior").value_or("Ignore") !=
             "Ignore";
}

}  // namespace fireline::repository
