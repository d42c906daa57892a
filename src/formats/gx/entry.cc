#include "formats/gx/entry.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/clock.h"
#include "core/display.h"
#include "core/text.h"
#include "formats/gx/lowering.h"
#include "formats/gx/result_format.h"
#include "formats/gx/row_condition.h"
#include "formats/gx/strict_bounds.h"
#include "formats/gx/suite_parameters.h"

namespace fireline::gx {
namespace {

constexpr std::string_view kPrefix = "expect_";

constexpr auto kEntryKeys = std::to_array<std::string_view>(
    {"type", "expectation_type", "kwargs", "meta", "notes", "id", "ge_cloud_id", "description",
     "severity", "success_on_last_run", "expectation_context", "rendered_content"});

/// The kwargs that any expectation may have, and that do not change what it asks.
constexpr auto kIncidentalKwargs = std::to_array<std::string_view>(
    {"result_format", "catch_exceptions", "meta", "include_config", "batch_id", "mostly", "notes",
     "description", "severity", "id", "auto", "profiler_config", "allow_cross_type_comparisons",
     "output_strftime_format", "rendered_content"});

Result<const ExpectationType*> FindType(std::string_view written) {
  static const std::vector<ExpectationType> kTypes = [] {
    std::vector<ExpectationType> types;
    for (const auto family : {ValueChecks, TextChecks, SpreadChecks, MulticolumnChecks,
                              MetricChecks, DistributionChecks, TableChecks})
      types.append_range(family());
    return types;
  }();
  std::string name = AsciiLower(written);
  if (name.starts_with(kPrefix)) name.erase(0, kPrefix.size());
  const auto found = std::ranges::find(kTypes, name, &ExpectationType::name);
  if (found != kTypes.end()) return &*found;
  std::vector<std::string_view> names;
  for (const ExpectationType& type : kTypes) names.push_back(type.name);
  return EvaluationError("Fireline does not know the expectation {}{}", Quoted(written),
                         ReplaceAll(DidYouMean(name, names), "mean '", "mean 'expect_"));
}

Result<std::vector<std::string>> ReadColumns(ExpectationType::On on, Kwargs& kwargs) {
  using enum ExpectationType::On;
  if (on == kTable) return {};
  if (on == kColumn) return std::vector{FIRELINE_TRY(kwargs.Text("column"))};
  if (on == kPair) {
    return std::vector{FIRELINE_TRY(kwargs.Text("column_A")),
                       FIRELINE_TRY(kwargs.Text("column_B"))};
  }
  std::vector<std::string> columns = FIRELINE_TRY(kwargs.Texts("column_list"));
  if (columns.empty()) return EvaluationError("column_list is empty");
  return columns;
}

/// So that a rule keeps its id when it is saved with other defaults spelt out.
std::string DefinitionOf(const std::string& type, Json kwargs) {
  for (auto item = kwargs.begin(); item != kwargs.end();) {
    const bool is_idle = item->is_null() || std::ranges::contains(kIncidentalKwargs, item.key());
    item = is_idle ? kwargs.erase(item) : std::next(item);
  }
  return AsciiLower(type) + Dump(kwargs);
}

/// `--param` gives text, which is a number, a list or the like if it reads as JSON.
Json ParameterJson(const std::string& text) { return ParseJson(text).value_or(Json(text)); }

/// An entry's key, which 1.x may also keep among the kwargs.
const Json& PropertyOf(const Json& entry, std::string_view key) {
  return MemberOf(entry.contains(key) ? entry : MemberOf(entry, "kwargs"), key);
}

}  // namespace

Result<EntryReader> EntryReader::Make(bool is_legacy, const Json& defaults,
                                      const Parameters& parameters,
                                      const ExpectationSettings& settings) {
  EntryReader reader;
  reader.parameters_ = defaults.is_object() ? defaults : Json::object();
  for (const auto& [name, text] : parameters) reader.parameters_[name] = ParameterJson(text);
  if (!settings.result_format.empty()) {
    reader.result_format_ = ParameterJson(settings.result_format);
    if (const auto format = ReadResultFormat(reader.result_format_, is_legacy); !format)
      return UsageError("--result-format: {}", format.error().message);
  }
  reader.lists_rows_ = settings.lists_rows;
  reader.suite_ = std::make_shared<const ExpectationSuite>(is_legacy, Dump(reader.parameters_),
                                                           settings.now.value_or(MicrosNow()));
  return reader;
}

Rule EntryReader::Read(const Json& entry, bool on_column) {
  const Json& type = MemberOf(entry, entry.contains("type") ? "type" : "expectation_type");
  const Json& given = MemberOf(entry, "kwargs");
  Json filled = given.is_object() ? given : Json::object();
  Json portable = filled;
  Expectation expectation{.type = type.is_string() ? type.get<std::string>() : "", .suite = suite_};
  for (const char* key : {"meta", "notes", "id", "ge_cloud_id", "description", "severity"}) {
    if (const Json& extra = MemberOf(entry, key); !extra.is_null())
      expectation.extras.emplace_back(key, Dump(extra));
  }
  for (const auto& [key, value] : entry.items()) {
    if (entry.is_object() && !std::ranges::contains(kEntryKeys, key))
      Note(fmt::format("{} has no effect outside the kwargs of {}", Quoted(key), expectation.type));
  }

  Rule rule{.key = expectation.type.empty() ? "expectation" : AsciiLower(expectation.type),
            .definition = DefinitionOf(expectation.type, filled)};
  const Json& severity = PropertyOf(entry, "severity");
  if (severity == "warning" || severity == "info") rule.severity = Severity::kWarning;
  if (const Json& description = PropertyOf(entry, "description"); description.is_string())
    rule.name = description.get<std::string>();
  if (const Json& column = MemberOf(filled, "column"); column.is_string())
    rule.columns = {column.get<std::string>()};

  const Status lowered = FillParameters(filled, portable).and_then([&] {
    return Lower(filled, on_column, rule, expectation);
  });
  if (!lowered) {
    rule.body = UnsupportedRule{lowered.error().message};
    if (rule.name.empty() && !rule.columns.empty() && !on_column)
      rule.name = fmt::format("{} on {}", Printable(rule.key), DisplayList(rule.columns));
  }
  if (!lowered || filled != portable) expectation.has_native_form = false;
  expectation.kwargs = Dump(portable);
  expectation.filled_kwargs = Dump(filled);
  rule.expectation = std::make_shared<const Expectation>(std::move(expectation));
  return rule;
}

Status EntryReader::FillParameters(Json& filled, Json& portable) const {
  static const std::string kDefault = "$PARAMETER.";
  Status status;
  for (const auto& [name, value] : filled.items()) {
    if (!value.is_object() || !value.contains("$PARAMETER")) continue;
    const std::string expression = FIRELINE_TRY(AsText(value["$PARAMETER"], "$PARAMETER"));
    // A profiler leaves the value that it saw beside the name, and `convert` a suite's defaults.
    Json known = parameters_;
    for (const auto& [key, seen] : value.items()) {
      if (key.starts_with(kDefault)) known.emplace(key.substr(kDefault.size()), seen);
    }
    for (const auto& [key, given] : parameters_.items()) {
      if (expression.contains(key)) portable[name][kDefault + key] = given;
    }
    if (Result<Evaluated> result = EvaluateParameter(expression, known, suite_->now)) {
      value = std::move(result->value);
      if (!result->reads_clock) portable[name] = value;
    } else if (status) {
      status = EvaluationError("the parameter {} of {}: {}", Quoted(expression), name,
                               result.error().message);
    }
  }
  return status;
}

Status EntryReader::Lower(const Json& given, bool on_column, Rule& rule, Expectation& expectation) {
  using enum ExpectationType::On;
  const ExpectationType& type = *FIRELINE_TRY(FindType(expectation.type));
  Kwargs kwargs(given);
  if (suite_->is_legacy && IsNeverStrictBefore1(expectation.type)) {
    kwargs.Ignore("strict_min");
    kwargs.Ignore("strict_max");
  }
  if (on_column && (type.on != kColumn || kwargs.Has("column")))
    return EvaluationError("it names its own columns, so it belongs under 'table'");
  if (!on_column) rule.columns = FIRELINE_TRY(ReadColumns(type.on, kwargs));
  rule.where = FIRELINE_TRY(ReadRowCondition(kwargs));
  const Json& format = kwargs.Has("result_format") ? kwargs.Get("result_format") : result_format_;
  expectation.format = FIRELINE_TRY(ReadResultFormat(format, suite_->is_legacy));
  Lowering entry{kwargs, rule, expectation, suite_->is_legacy};
  FIRELINE_TRY(type.lower(entry));

  if (auto* body = std::get_if<RowRule>(&rule.body)) {
    body->mostly = FIRELINE_TRY(kwargs.Share("mostly", 1));
    if (lists_rows_) body->listing = ListingFor(expectation.format, suite_->is_legacy);
    if (expectation.shape != Expectation::Shape::kAllRows)
      expectation.shape = type.on == kPair ? Expectation::Shape::kPairs : Expectation::Shape::kRows;
  }
  for (const std::string& name : kwargs.Unread()) {
    if (std::ranges::contains(kIncidentalKwargs, name) || MemberOf(given, name) == false) continue;
    Note(fmt::format("{} has no effect on {}", Quoted(name), expectation.type));
  }
  return {};
}

void EntryReader::Note(std::string note) {
  if (!std::ranges::contains(notes_, note)) notes_.push_back(std::move(note));
}

}  // namespace fireline::gx
