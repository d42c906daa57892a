#include "formats/yaml/rule_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"

namespace fireline {
namespace {

constexpr std::array<std::string_view, 6> kRuleOptions = {"where", "severity", "name",
                                                          "hint",  "by",       "mostly"};

std::vector<std::string_view> RuleKeys() {
  std::vector<std::string_view> keys(std::from_range, RowRuleKeys());
  keys.insert(keys.end(), {"freshness", "schema"});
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
    if (std::ranges::contains(known, entry.key.text)) {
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

Status ReadRuleOption(const YamlDocument& document, const YamlEntry& option, Rule& rule) {
  const std::string& name = option.key.text;
  const YamlNode& value = option.value;
  if ((name == "where" || name == "by") && (rule.key == "schema" || rule.key == "custom_sql")) {
    return document.ErrorAt(option.key, "{} does not apply to {}", name, rule.key);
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
    row_rule->mostly = FIRELINE_TRY(document.Number(value, name, 0, 1));
  }
  if (name == "where" || name == "by") rule.definition += name + value.Canonical();
  return {};
}

Status ReadRuleBody(const RuleSyntax& syntax, Rule& rule) {
  if (std::ranges::contains(RowRuleKeys(), rule.key)) return ReadRowRule(syntax, rule);
  if (rule.key == "freshness") return ReadFreshnessRule(syntax, rule);
  if (rule.key == "schema") return ReadSchemaRule(syntax, rule);
  if (const Analyzer* analyzer = FindAnalyzer(rule.key))
    return ReadMetricRule(syntax, *analyzer, rule);
  return UnknownRule(syntax.document, syntax.key, RuleKeys());
}

}  // namespace

Result<Rule> ReadRule(const YamlDocument& document, const YamlNode& node, const RulePlace& place) {
  YamlEntry bare_word;
  const YamlEntry* entry = &bare_word;
  if (node.IsMap()) {
    entry = FIRELINE_TRY(FindRuleEntry(document, node));
  } else {
    FIRELINE_TRY(document.RawText(node, "a rule"));
    bare_word = {node, {.line = node.line}};
  }
  Rule rule{.key = entry->key.text};
  if (place.column) rule.columns = {*place.column};
  FIRELINE_TRY(ReadRuleBody({document, entry->key, entry->value, place}, rule));
  // `not_null` and `not_null: true` are one rule.
  if (!entry->value.IsNull() && ParseFlag(entry->value.text) != true)
    rule.definition = entry->value.Canonical();
  for (const std::string_view name : kRuleOptions) {
    const auto option =
        std::ranges::find(node.entries, name, [](const YamlEntry& e) { return e.key.text; });
    if (option != node.entries.end()) FIRELINE_TRY(ReadRuleOption(document, *option, rule));
  }
  return rule;
}

}  // namespace fireline
