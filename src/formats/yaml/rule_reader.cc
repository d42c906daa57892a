#include "formats/yaml/rule_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "formats/gx/expectation_reader.h"

namespace fireline {
namespace {

constexpr std::array<std::string_view, 8> kRuleOptions = {"where", "severity", "name",  "hint",
                                                          "by",    "mostly",   "nulls", "column"};
/// The rules that judge no rows of their own, and so take neither `where` nor `by`.
constexpr std::array<std::string_view, 6> kRulesWithoutRows = {
    "schema", "schema_match", "column_names_match", "custom_sql", "any_of", "all_of"};

std::vector<std::string_view> RuleKeys() {
  std::vector<std::string_view> keys(std::from_range, RowRuleKeys());
  keys.insert(keys.end(), {"freshness", "schema", "schema_match", "row_count_match",
                           "aggregate_match", "column_names_match", "any_of", "all_of"});
  for (const Analyzer& analyzer : AllAnalyzers()) keys.push_back(analyzer.key);
  return keys;
}

std::unexpected<Error> UnknownRule(const YamlDocument& document, const YamlNode& word,
                                   std::span<const std::string_view> known) {
  return document.ErrorAt(word, "unknown rule {}{}", Quoted(word.text),
                          DidYouMean(word.text, known));
}

/// The one entry of a rule's map that is no option.
Result<const YamlEntry*> FindRuleEntry(const YamlDocument& document, const YamlNode& map) {
  std::vector<std::string_view> known = RuleKeys();
  const YamlEntry* found = nullptr;
  const YamlEntry* stray = nullptr;
  for (const YamlEntry& entry : map.entries) {
    if (std::ranges::contains(known, entry.key.text) || NamesExpectation(entry.key.text)) {
      if (found != nullptr) {
        return document.ErrorAt(entry.key, "{} and {} are two rules; start each with its own '-'",
                                Quoted(found->key.text), Quoted(entry.key.text));
      }
      found = &entry;
    } else if (stray == nullptr && !std::ranges::contains(kRuleOptions, entry.key.text)) {
      stray = &entry;
    }
  }
  if (stray != nullptr && stray->key.text == "anomaly") {
    return document.ErrorAt(
        stray->key, "anomaly is a condition of a metric, as in 'size: {{anomaly: online_normal}}'");
  }
  if (stray != nullptr && found != nullptr)
    return document.UnknownKey(stray->key, "a rule", kRuleOptions);
  if (found != nullptr) return found;
  if (stray == nullptr)
    return document.ErrorAt(map, "these options belong to no rule; is there a '-' too many?");
  known.append_range(kRuleOptions);
  return UnknownRule(document, stray->key, known);
}

Status ReadMostly(const YamlDocument& document, const YamlNode& value, RowRule& body) {
  if (!value.IsMap()) {
    body.mostly = FIRELINE_TRY(document.Number(value, "mostly", 0, 1));
    return {};
  }
  FIRELINE_TRY(document.ExpectKeys(value, "mostly", kConditionKeys));
  body.share = FIRELINE_TRY(ReadNumberConditions(document, value));
  return {};
}

Status ReadNulls(const YamlDocument& document, const YamlEntry& option, Rule& rule) {
  static constexpr std::array<std::string_view, 7> kValueTests = {
      "in", "not_in", "between", "not_between", "length", "matches", "type"};
  static constexpr std::array<std::string_view, 2> kForReferences = {"skip", "match"};
  const bool is_value_test = std::ranges::contains(kValueTests, rule.key);
  if (!is_value_test && rule.key != "references")
    return document.ErrorAt(option.key, "nulls does not apply to {}", rule.key);
  const std::string word = FIRELINE_TRY(document.Word(
      option.value, "nulls", is_value_test ? std::span(kNullsWords).first(3) : kForReferences));
  std::get<RowRule>(rule.body).nulls =
      static_cast<RowRule::Nulls>(std::ranges::find(kNullsWords, word) - kNullsWords.begin());
  return {};
}

Status ReadRuleOption(const YamlDocument& document, const YamlEntry& option, Rule& rule) {
  const std::string& name = option.key.text;
  const YamlNode& value = option.value;
  if ((name == "where" || name == "by") && std::ranges::contains(kRulesWithoutRows, rule.key)) {
    return document.ErrorAt(option.key, "{} does not apply to {}", name, rule.key);
  }
  // An expectation that cannot run has no body to take these, and its own fault is the one to mend.
  if (const auto* faulty = std::get_if<UnsupportedRule>(&rule.body);
      faulty != nullptr && (name == "mostly" || name == "nulls")) {
    return document.ErrorAt(option.key, "{} is on an expectation that cannot run: {}", name,
                            faulty->reason);
  }
  if (name == "where") {
    if (rule.where) return document.ErrorAt(option.key, "where is given twice");
    rule.where = FIRELINE_TRY(ReadSql(document, value, name));
  } else if (name == "severity") {
    static constexpr std::array<std::string_view, 2> kSeverities = {"error", "warning"};
    const bool warns = FIRELINE_TRY(document.Word(value, name, kSeverities)) == "warning";
    rule.severity = warns ? Severity::kWarning : Severity::kError;
  } else if (name == "name") {
    rule.name = FIRELINE_TRY(document.Text(value, name));
  } else if (name == "hint") {
    rule.hint = TrimBlanks(FIRELINE_TRY(document.Text(value, name)));
  } else if (name == "by") {
    rule.by = FIRELINE_TRY(document.Texts(value, name));
  } else if (name == "mostly") {
    auto* row_rule = std::get_if<RowRule>(&rule.body);
    if (row_rule == nullptr)
      return document.ErrorAt(option.key, "mostly is for row rules, and {} is not one", rule.key);
    FIRELINE_TRY(ReadMostly(document, value, *row_rule));
  } else if (name == "nulls") {
    FIRELINE_TRY(ReadNulls(document, option, rule));
  }
  if (name == "where" || name == "by" || name == "nulls")
    rule.definition += name + value.Canonical();
  return {};
}

Status ReadCompositeRule(const RuleSyntax& syntax, Rule& rule) {
  const auto& [document, key, value, place] = syntax;
  if (value.items.empty()) return document.ErrorAt(key, "{} takes a list of rules", key.text);
  CompositeRule body{.needs_all = key.text == "all_of"};
  for (const YamlNode& part : value.items) {
    if (const YamlNode* severity = part.Find("severity"))
      return document.ErrorAt(*severity, "severity belongs beside {}, not inside it", key.text);
    body.parts.push_back(FIRELINE_TRY(ReadRule(document, part, place)));
  }
  rule.body = std::move(body);
  return {};
}

Status ReadColumnNamesRule(const RuleSyntax& syntax, Rule& rule) {
  if (syntax.place.on_column)
    return syntax.document.ErrorAt(syntax.key, "{} belongs under 'table'", rule.key);
  rule.body = ColumnNamesRule{FIRELINE_TRY(ReadPattern(syntax.document, syntax.value))};
  return {};
}

/// Under `table`, the option `column` puts a rule on that column.
Result<RulePlace> PlaceOf(const YamlDocument& document, const YamlNode& node,
                          const RulePlace& outer) {
  const YamlNode* column = node.Find("column");
  if (column == nullptr) return outer;
  if (outer.on_column) return document.ErrorAt(*column, "this rule stands under a column already");
  return RulePlace{true, FIRELINE_TRY(document.Text(*column, "column"))};
}

Status ReadRuleBody(const RuleSyntax& syntax, Rule& rule) {
  if (rule.key == "any_of" || rule.key == "all_of") return ReadCompositeRule(syntax, rule);
  if (rule.key == "row_count_match" || rule.key == "aggregate_match")
    return ReadRatioRule(syntax, rule);
  if (rule.key == "schema_match") return ReadSchemaMatchRule(syntax, rule);
  if (rule.key == "column_names_match") return ReadColumnNamesRule(syntax, rule);
  if (std::ranges::contains(RowRuleKeys(), rule.key)) return ReadRowRule(syntax, rule);
  if (rule.key == "freshness") return ReadFreshnessRule(syntax, rule);
  if (rule.key == "schema") return ReadSchemaRule(syntax, rule);
  if (const Analyzer* analyzer = FindAnalyzer(rule.key))
    return ReadMetricRule(syntax, *analyzer, rule);
  return UnknownRule(syntax.document, syntax.key, RuleKeys());
}

}  // namespace

Result<Rule> ReadRule(const YamlDocument& document, const YamlNode& node, const RulePlace& outer) {
  const RulePlace place = FIRELINE_TRY(PlaceOf(document, node, outer));
  YamlEntry bare_word;
  const YamlEntry* entry = &bare_word;
  if (node.IsMap()) {
    entry = FIRELINE_TRY(FindRuleEntry(document, node));
  } else {
    FIRELINE_TRY(document.RawText(node, "a rule"));
    bare_word = {node, {.line = node.line}};
  }
  Rule rule{.key = entry->key.text};
  if (NamesExpectation(rule.key)) {
    rule = FIRELINE_TRY(ReadExpectation(document, entry->key, entry->value, place.on_column));
    if (place.column) rule.columns = {*place.column};
  } else {
    if (place.column) rule.columns = {*place.column};
    FIRELINE_TRY(ReadRuleBody({document, entry->key, entry->value, place}, rule));
    // `not_null` and `not_null: true` are one rule.
    if (!entry->value.IsNull() && ParseFlag(entry->value.text) != true)
      rule.definition = entry->value.Canonical();
  }
  for (const std::string_view name : kRuleOptions) {
    const auto option =
        std::ranges::find(node.entries, name, [](const YamlEntry& e) { return e.key.text; });
    if (option != node.entries.end()) FIRELINE_TRY(ReadRuleOption(document, *option, rule));
  }
  return rule;
}

}  // namespace fireline
