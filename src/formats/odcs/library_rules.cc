#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "core/decimal.h"
#include "core/text.h"
#include "expr/quoting.h"
#include "formats/odcs/quality.h"
#include "formats/odcs/types.h"

namespace fireline::odcs {
namespace {

/// The rows that a library metric counts, in the two forms that rules can take.
struct Offenders {
  Rule row_rule;  ///< They fail it.
  Rule count;
};

/// Version 3.0 has its arguments beside the rule.
const YamlNode* Argument(const QualityEntry& entry, std::string_view name) {
  const YamlNode* arguments = Given(entry.node, "arguments");
  const YamlNode* value = arguments != nullptr ? Given(*arguments, name) : nullptr;
  return value != nullptr ? value : Given(entry.node, name);
}

Result<std::vector<Constant>> Members(const YamlDocument& document, const YamlNode& list) {
  std::vector<Constant> members;
  for (const YamlNode& item : list.OneOrMany()) {
    if (!item.IsNull())
      members.push_back({FIRELINE_TRY(document.RawText(item, "a value")), item.quoted});
  }
  return members;
}

/// The column's type is not known yet, and a cell of a text file may not have it. So members that
/// are meant as numbers are compared as doubles, and the others as text.
Result<std::string> IsAmong(const Element& property, std::span<const Constant> members) {
  constexpr double kLeastInexact = 0x1p53;
  const std::string logical = FIRELINE_TRY(TypeOf(property)).logical;
  std::vector<std::string> texts;
  std::vector<std::string> numbers;
  std::vector<std::string> floats;  // No double equals a float's 0.1.
  for (const Constant& member : members) {
    const std::string& text = member.text;
    const std::string lower = AsciiLower(text);
    const bool goes_by_looks = logical.empty() && !member.quoted;
    const bool is_code = text.size() > 1 && text[0] == '0' && IsDigit(text[1]);
    const std::optional<Value> number = ParseNumber(text);
    const bool is_whole = text.find_first_of(".eE") == std::string::npos;
    const bool is_long_id =
        number && is_whole && logical != "number" && std::abs(number->ToDouble()) >= kLeastInexact;
    if (number && !is_long_id &&
        (logical == "number" || logical == "integer" || (goes_by_looks && !is_code))) {
      numbers.push_back(text);
      if (!is_whole) floats.push_back(fmt::format("CAST({} AS FLOAT)", text));
      continue;
    }
    texts.push_back(InSqlQuotes(text));
    if ((goes_by_looks || logical == "boolean") && text != lower &&
        (lower == "true" || lower == "false"))
      texts.push_back(InSqlQuotes(lower));
  }
  const std::string column = property.path.AsSql();
  std::vector<std::string> tests;
  if (!texts.empty())
    tests.push_back(fmt::format("CAST({} AS STRING) IN ({})", column, fmt::join(texts, ", ")));
  if (!numbers.empty())
    tests.push_back(
        fmt::format("(CAST({} AS DOUBLE) IN ({})) IS TRUE", column, fmt::join(numbers, ", ")));
  if (!floats.empty())
    tests.push_back(fmt::format("(typeof({0}) = 'float' AND CAST({0} AS FLOAT) IN ({1}))", column,
                                fmt::join(floats, ", ")));
  return tests.empty() ? "false" : fmt::to_string(fmt::join(tests, " OR "));
}

Rule RowsWhere(std::string predicate) {
  Rule rule = MetricOn("size");
  rule.where = ExpressionOf(std::move(predicate));
  return rule;
}

Offenders NullValues(const Element& property) {
  return {property.Testing("not_null", NotNullTest{}),
          RowsWhere(property.path.AsSql() + " IS NULL")};
}

Result<Offenders> MissingValues(const QualityEntry& entry) {
  const Element& property = entry.element;
  std::vector<Constant> members = {{""}};
  if (const YamlNode* list = Argument(entry, "missingValues"))
    members = FIRELINE_TRY(Members(property.document, *list));
  const std::string missing = fmt::format("{} IS NULL OR {}", property.path.AsSql(),
                                          FIRELINE_TRY(IsAmong(property, members)));
  return Offenders{
      property.Testing("satisfies", PredicateTest{ExpressionOf("NOT (" + missing + ')')}),
      RowsWhere(missing)};
}

Result<Offenders> InvalidValues(const QualityEntry& entry) {
  const Element& property = entry.element;
  const std::string column = property.path.AsSql();
  std::vector<std::string> tests;
  Rule row_rule;
  if (const YamlNode* list = Argument(entry, "validValues")) {
    const std::vector<Constant> members = FIRELINE_TRY(Members(property.document, *list));
    tests.push_back('(' + FIRELINE_TRY(IsAmong(property, members)) + ')');
    row_rule = property.Testing("in", SetTest{members});
  }
  if (const YamlNode* pattern = Argument(entry, "pattern")) {
    const std::string regex = FIRELINE_TRY(property.document.RawText(*pattern, "pattern"));
    tests.push_back(fmt::format("CAST({} AS STRING) RLIKE {}", column, InSqlQuotes(regex)));
    row_rule = property.Testing("matches", PatternTest{regex});
  }
  if (tests.empty())
    return EvaluationError("invalidValues needs the argument validValues or pattern");
  const std::string valid = fmt::to_string(fmt::join(tests, " AND "));
  if (tests.size() > 1) {
    row_rule = property.Testing(
        "satisfies", PredicateTest{ExpressionOf(fmt::format("{} IS NULL OR {}", column, valid))});
  } else {
    std::get<RowRule>(row_rule.body).nulls = RowRule::Nulls::kPass;
  }
  return Offenders{std::move(row_rule),
                   RowsWhere(fmt::format("{} IS NOT NULL AND NOT ({})", column, valid))};
}

Result<Offenders> DuplicateValues(const QualityEntry& entry) {
  const Element& element = entry.element;
  std::vector<std::string> columns;
  if (const YamlNode* names = Argument(entry, "properties")) {
    for (const YamlNode& item : names->OneOrMany()) {
      const std::string name = FIRELINE_TRY(element.document.RawText(item, "a property"));
      const YamlNode* declared = PropertyNamed(element.object, name);
      columns.push_back(declared != nullptr ? StoredName(*declared) : name);
    }
  } else if (!element.path.names.empty()) {
    columns = {element.path.Key()};
  }
  if (columns.empty())
    return EvaluationError("on an object, duplicateValues needs the argument properties");
  return Offenders{{"unique", columns, RowRule{UniqueTest{}}},
                   MetricOn("duplicate_row_count", columns)};
}

Result<Offenders> OffendersOf(const QualityEntry& entry, std::string_view metric) {
  static constexpr std::array<std::string_view, 8> kMetrics = {
      "nullValues", "missingValues", "invalidValues",  "duplicateValues",
      "rowCount",   "validValues",   "duplicateCount", "nullCheck"};
  if (!std::ranges::contains(kMetrics, metric)) {
    return EvaluationError("the standard's library has no metric {}{}", Quoted(metric),
                           DidYouMean(metric, kMetrics));
  }
  if (metric.starts_with("duplicate")) return DuplicateValues(entry);
  if (entry.element.path.names.empty())
    return EvaluationError("{} is for a property, not for an object", metric);
  if (metric.starts_with("null")) return NullValues(entry.element);
  return metric == "missingValues" ? MissingValues(entry) : InvalidValues(entry);
}

/// "Under 2% fail" is "over 0.98 pass".
Condition OnShareThatPasses(const Condition& on_percent) {
  using enum Condition::Relation;
  static constexpr std::array kTurned = {kAtMost, kAtLeast, kEquals, kBelow, kAbove, kNotEquals};
  const double percent = on_percent.bound.For(TypeId::kDouble).value().ToDouble();
  return {kTurned.at(std::to_underlying(on_percent.relation)),
          {fmt::format("{:.15g}", (100 - percent) / 100)}};
}

bool AllowsNone(const QualityEntry& entry) {
  using enum Condition::Relation;
  return entry.alternatives.size() == 1 &&
         std::ranges::all_of(entry.alternatives[0], [](const Condition& condition) {
           return (condition.relation == kEquals || condition.relation == kAtMost) &&
                  condition.bound.For(TypeId::kDouble).value().ToDouble() == 0;
         });
}

}  // namespace

Result<Rule> LibraryRule(const QualityEntry& entry) {
  std::string metric = TextAt(entry.node, "metric");
  if (metric.empty()) metric = TextAt(entry.node, "rule");
  if (metric.empty())
    return entry.element.document.ErrorAt(entry.node, "a rule of type library needs a 'metric'");
  const std::string unit = AsciiLower(TextAt(entry.node, "unit"));
  const bool in_percent = unit == "percent" && metric != "rowCount";
  if (!in_percent && !unit.empty() && unit != "rows")
    return EvaluationError("Fireline cannot measure {} in the unit {}", Quoted(metric),
                           Quoted(unit));
  if (metric == "rowCount") return entry.Bounded(MetricOn("size"));

  Offenders offenders = FIRELINE_TRY(OffendersOf(entry, metric));
  auto& body = std::get<RowRule>(offenders.row_rule.body);
  if (AllowsNone(entry)) {
    body.nulls = RowRule::Nulls::kSkip;
    return std::move(offenders.row_rule);
  }
  if (!in_percent) return entry.Bounded(offenders.count);
  std::vector<Rule> parts;
  for (const std::vector<Condition>& conditions : entry.alternatives) {
    body.share.clear();
    for (const Condition& condition : conditions)
      body.share.push_back(OnShareThatPasses(condition));
    parts.push_back(offenders.row_rule);
  }
  return Composite(false, std::move(parts));
}

}  // namespace fireline::odcs
