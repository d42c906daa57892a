#include "formats/deequ/analyzer.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/regex.h"
#include "core/text.h"
#include "expr/parser.h"
#include "rules/judge.h"
#include "rules/metric_identity.h"
#include "rules/trace.h"

namespace fireline {
namespace {

struct DeequClass {
  std::string_view key;
  std::string_view name;
  std::string_view display;  ///< The constructor's arguments; see `DisplayArgument`.
};

constexpr auto kDeequClasses = std::to_array<DeequClass>({
    {"approx_count_distinct", "ApproxCountDistinct", "columns where"},
    {"approx_quantile", "ApproxQuantile", "columns quantile relative_error where"},
    {"approx_quantiles", "ApproxQuantiles", "columns quantiles relative_error"},
    {"column_count", "ColumnCount", ""},
    {"column_exists", "ColumnExists", "columns"},
    {"completeness", "Completeness", "columns where options"},
    {"compliance", "Compliance", "instance predicate where column_list options"},
    {"correlation", "Correlation", "columns where"},
    {"count_distinct", "CountDistinct", "column_list"},
    {"custom_sql", "CustomSql", "sql"},
    {"data_type", "DataType", "columns where"},
    {"distinctness", "Distinctness", "column_list where"},
    {"duplicate_row_count", "DuplicateRowCount", "column_list where options"},
    {"entropy", "Entropy", "columns where"},
    {"exact_quantile", "ExactQuantile", "columns quantile where"},
    {"histogram", "Histogram",
     "columns binning_udf max_detail_bins where compute_frequencies_as_ratio agg_column"},
    {"histogram_binned", "HistogramBinned",
     "columns bin_count custom_edges include_overflow_bins where compute_frequencies_as_ratio "
     "agg_column"},
    {"interquartile_range", "InterquartileRange", "columns where"},
    {"kll_sketch", "KLLSketch", "columns kll_parameters"},
    {"kurtosis", "Kurtosis", "columns where"},
    {"max_length", "MaxLength", "columns where options"},
    {"maximum", "Maximum", "columns where options"},
    {"mean", "Mean", "columns where"},
    {"min_length", "MinLength", "columns where options"},
    {"minimum", "Minimum", "columns where options"},
    {"mutual_information", "MutualInformation", "column_list where"},
    {"pattern_match", "PatternMatch", "columns pattern where options"},
    {"range", "Range", "columns where"},
    {"ratio_of_sums", "RatioOfSums", "columns where"},
    {"size", "Size", "where"},
    {"skewness", "Skewness", "columns where"},
    {"standard_deviation", "StandardDeviation", "columns where"},
    {"sum", "Sum", "columns where"},
    {"unique_value_ratio", "UniqueValueRatio", "column_list where options"},
    {"uniqueness", "Uniqueness", "column_list where options"},
    {"variance", "Variance", "columns where"},
    {"zeros_count", "ZerosCount", "columns where"},
});

const DeequClass* FindDeequClass(std::string_view text, std::string_view DeequClass::* field) {
  const auto* found = std::ranges::find(kDeequClasses, text, field);
  return found == kDeequClasses.end() ? nullptr : found;
}

std::string ScalaOption(const std::optional<std::string>& text) {
  return text ? "Some(" + *text + ')' : "None";
}

std::string DisplayArgument(const DeequAnalyzer& analyzer, std::string_view name) {
  const Arguments given{analyzer.parameters};
  const auto or_default = [&](std::string_view parameter, const char* fallback) {
    return given.Has(parameter) ? given.values.find(parameter)->second.ToString() : fallback;
  };
  if (name == "columns") return fmt::format("{}", fmt::join(analyzer.columns, ","));
  if (name == "column_list") return fmt::format("List({})", fmt::join(analyzer.columns, ", "));
  if (name == "where") return ScalaOption(analyzer.where);
  if (name == "options") {
    return ScalaOption(analyzer.options.transform([](const DeequAnalyzer::Options& options) {
      return fmt::format("AnalyzerOptions({},{})", options.null_behaviour,
                         options.filtered_row_outcome);
    }));
  }
  if (name == "relative_error") return or_default(name, "0.01");
  if (name == "compute_frequencies_as_ratio") return or_default(name, "true");
  if (name == "include_overflow_bins") return or_default(name, "false");
  if (name == "max_detail_bins") return fmt::format("{:.0f}", given.Number(name, 1000));
  if (name == "kll_parameters" && !analyzer.parameters.empty()) {
    return fmt::format("Some(KLLParameters({:.0f},{},{:.0f}))", given.Number("sketch_size", 2048),
                       or_default("shrinking_factor", "0.64"),
                       given.Number("number_of_buckets", 100));
  }
  if (name == "agg_column") return given.Has(name) ? "Sum(" + given.Text(name) + ')' : "Count";
  if (!given.Has(name)) return "None";
  if (name == "bin_count") return fmt::format("Some({:.0f})", given.Number(name));
  const Value& value = given.values.find(name)->second;
  if (!value.type().IsNested()) return value.ToString();
  const std::string items =
      fmt::to_string(fmt::join(value.items() | std::views::transform(&Value::ToString), ", "));
  return name == "custom_edges" ? "Some(Array(" + items + "))" : "List(" + items + ')';
}

void CopyArguments(const Arguments& arguments, DeequAnalyzer& analyzer) {
  for (const auto& [name, value] : arguments.values) {
    if (name == "null_behaviour" || name == "filtered_row_outcome") {
      DeequAnalyzer::Options options = analyzer.options.value_or({});
      (name == "null_behaviour" ? options.null_behaviour : options.filtered_row_outcome) =
          value.string();
      analyzer.options = options;
    } else if (name != "type" && name != "empty_match") {  // Deequ's analyzers lack these.
      analyzer.parameters[name] = value;
    }
  }
}

void MakeCompliance(const Metric& metric, const std::string& predicate, DeequAnalyzer& analyzer) {
  analyzer.name = "Compliance";
  analyzer.parameters["instance"] = Value::String(metric.instance);
  analyzer.parameters["predicate"] = Value::String(predicate);
}

Status CheckColumnCount(const Analyzer& ours, const DeequAnalyzer& analyzer) {
  using enum Analyzer::Columns;
  const std::size_t count = analyzer.columns.size();
  if (std::ranges::contains(analyzer.columns, ""))
    return UsageError("{} lacks the name of a column", analyzer.name);
  if (ours.columns == kAny || (ours.columns == kSome && count > 0)) return {};
  if (ours.columns == kSome) return UsageError("{} needs at least one column", analyzer.name);
  const std::int64_t needed = ours.columns == kTwo ? 2 : std::int64_t{ours.columns != kNone};
  if (std::cmp_equal(count, needed)) return {};
  return UsageError("{} needs {}, not {}", analyzer.name, Counted(needed, "column"), count);
}

bool MatchesEmptyText(const std::string& pattern) {
  const auto match =
      Regex::Compile(pattern).and_then([](const Regex& regex) { return regex.Find(""); });
  return match && match->has_value();
}

bool CountsEmptyMatches(const Rule& rule) {
  const auto* body = std::get_if<MetricRule>(&rule.body);
  return body != nullptr && body->arguments.Has("pattern") &&
         body->arguments.Flag("empty_match", true) &&
         MatchesEmptyText(body->arguments.Text("pattern"));
}

Result<Sql> ParseDeequSql(const std::string& text, const Parameters& parameters) {
  Sql sql{text, ParseExpression(text, parameters)};
  if (!sql.tree && sql.tree.error().kind == ErrorKind::kUsage)
    return std::unexpected(sql.tree.error());
  return sql;
}

}  // namespace

std::string DeequAnalyzer::Display() const {
  std::vector<std::string> arguments;
  if (const DeequClass* known = FindDeequClass(name, &DeequClass::name)) {
    for (const auto argument : known->display | std::views::split(' '))
      arguments.push_back(DisplayArgument(*this, std::string_view(argument)));
  }
  return fmt::format("{}({})", name, fmt::join(arguments, ","));
}

std::string_view DeequClassOf(std::string_view key) {
  const DeequClass* known = FindDeequClass(key, &DeequClass::key);
  return known != nullptr ? known->name : "";
}

std::optional<DeequAnalyzer> AnalyzerOf(const Rule& rule) {
  DeequAnalyzer analyzer{.columns = rule.columns};
  if (rule.where) analyzer.where = rule.where->text;
  if (const auto* body = std::get_if<MetricRule>(&rule.body)) {
    analyzer.name = DeequClassOf(body->analyzer->key);
    CopyArguments(body->arguments, analyzer);
    if (body->arguments.predicate)
      MakeCompliance(MetricOf(*body, rule), body->arguments.predicate->text, analyzer);
  } else if (const auto* row_rule = std::get_if<RowRule>(&rule.body)) {
    const Metric metric = MetricOf(*row_rule, rule);
    analyzer.name = metric.name;
    if (metric.name == "Compliance") {
      const auto* test = std::get_if<PredicateTest>(&row_rule->test);
      MakeCompliance(metric, test != nullptr ? test->predicate.text : Describe(*row_rule, rule),
                     analyzer);
    }
  }
  if (analyzer.name.empty()) return std::nullopt;
  return analyzer;
}

Result<Rule> RuleOf(const DeequAnalyzer& analyzer, const Parameters& parameters) {
  const DeequClass* known = FindDeequClass(analyzer.name, &DeequClass::name);
  if (known == nullptr) return UsageError("there is no analyzer {}", Quoted(analyzer.name));
  MetricRule body{FindAnalyzer(known->key), {analyzer.parameters}};
  FIRELINE_TRY(CheckColumnCount(*body.analyzer, analyzer));
  Arguments& arguments = body.arguments;
  for (const Analyzer::Parameter& parameter : body.analyzer->parameters) {
    if (parameter.required && !arguments.Has(parameter.name))
      return UsageError("{} needs '{}'", analyzer.name, parameter.name);
  }
  if (arguments.Has("predicate")) {
    arguments.predicate = FIRELINE_TRY(ParseDeequSql(arguments.Text("predicate"), parameters));
    arguments.values.erase("predicate");
  }
  // To Deequ an empty match is a miss. Other patterns keep the faster test, and their history.
  if (arguments.Has("pattern") && MatchesEmptyText(arguments.Text("pattern")))
    arguments.values["empty_match"] = Value::Boolean(false);
  if (analyzer.options) {
    arguments.values["null_behaviour"] = Value::String(analyzer.options->null_behaviour);
    arguments.values["filtered_row_outcome"] =
        Value::String(analyzer.options->filtered_row_outcome);
  }
  Rule rule{.key = std::string(known->key),
            .columns = analyzer.columns,
            .body = std::move(body),
            .definition = analyzer.Display()};
  if (analyzer.where) rule.where = FIRELINE_TRY(ParseDeequSql(*analyzer.where, parameters));
  return rule;
}

std::vector<AnalyzerMetrics> MetricsByAnalyzer(const Report& report) {
  std::vector<AnalyzerMetrics> all;
  std::map<std::string, std::vector<std::string>> variants;
  for (const RuleResult* result : LeavesOf(report.results)) {
    const Rule& rule = result->trace->rule;
    std::optional<DeequAnalyzer> analyzer = AnalyzerOf(rule);
    if (!analyzer || !rule.by.empty()) continue;
    // The sentence that stands for a rule without SQL may be cut short, and so be another's too.
    const auto* row_rule = std::get_if<RowRule>(&rule.body);
    const bool is_sentence = row_rule != nullptr && analyzer->name == "Compliance" &&
                             !std::holds_alternative<PredicateTest>(row_rule->test);
    const std::string variant = is_sentence ? VariantOf(rule) : "";
    std::vector<std::string>& seen = variants[analyzer->Display() + '\n' + result->where];
    if (std::ranges::contains(seen, variant)) continue;
    seen.push_back(variant);
    if (seen.size() > 1) {
      Value& predicate = analyzer->parameters.at("predicate");
      predicate = Value::String(fmt::format("{} ({})", predicate.string(), seen.size()));
    }
    all.push_back({*std::move(analyzer), result->trace->metrics, CountsEmptyMatches(rule)});
  }
  return all;
}

}  // namespace fireline
