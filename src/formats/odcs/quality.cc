#include "formats/odcs/quality.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"

namespace fireline::odcs {
namespace {

constexpr std::string_view kQualityKeys =
    "id name description type metric rule arguments unit query engine implementation dimension "
    "method severity businessImpact customProperties tags authoritativeDefinitions scheduler "
    "schedule validValues pattern";

/// The first six are in the order of `Condition::Relation`.
constexpr std::array<std::string_view, 8> kOperators = {
    "mustBeGreaterOrEqualTo", "mustBeLessOrEqualTo", "mustBe",        "mustBeGreaterThan",
    "mustBeLessThan",         "mustNotBe",           "mustBeBetween", "mustNotBeBetween"};

using Alternatives = std::vector<std::vector<Condition>>;

Result<Alternatives> ReadOperator(const YamlDocument& document, const YamlEntry& entry,
                                  bool is_query) {
  using enum Condition::Relation;
  const std::string& name = entry.key.text;
  const auto* known = std::ranges::find(kOperators, name);
  if (known == kOperators.end())
    return document.UnknownKey(entry.key, "a quality rule", kOperators);
  const auto bound = [&](const YamlNode& node) -> Result<Constant> {
    Constant constant{FIRELINE_TRY(document.Text(node, name))};
    // A query's true or false is measured as 1 or 0.
    if (is_query && EqualsIgnoreCase(constant.text, "true")) return Constant{"1"};
    if (is_query && EqualsIgnoreCase(constant.text, "false")) return Constant{"0"};
    if (is_query || constant.For(TypeId::kDouble)) return constant;
    return document.ErrorAt(node, "{} must be a number, not {}", name, Quoted(constant.text));
  };
  if (!name.ends_with("Between")) {
    const auto relation = static_cast<Condition::Relation>(known - kOperators.begin());
    return Alternatives{{Condition{relation, FIRELINE_TRY(bound(entry.value))}}};
  }
  if (entry.value.items.size() != 2)
    return document.ErrorAt(entry.key, "{} takes two numbers, as in [0, 100]", name);
  const Constant low = FIRELINE_TRY(bound(entry.value.items[0]));
  const Constant high = FIRELINE_TRY(bound(entry.value.items[1]));
  // The standard defines it as "greater than and less than".
  if (name == "mustBeBetween")
    return Alternatives{{Condition{kAbove, low}, Condition{kBelow, high}}};
  return Alternatives{{Condition{kAtMost, low}}, {Condition{kAtLeast, high}}};
}

Result<Rule> SqlRule(const QualityEntry& entry) {
  const YamlDocument& document = entry.element.document;
  const std::string query(TrimBlanks(TextAt(entry.node, "query")));
  if (query.empty()) return document.ErrorAt(entry.node, "a rule of type sql needs a 'query'");
  const std::string sql = FIRELINE_TRY(QueryOnSource(entry.element, query));
  // The engine puts parameters in as literals; here they need only exist.
  FIRELINE_TRY(document.At(entry.node, FillParameters(sql, document.parameters())));
  Rule rule = MetricOn("custom_sql");
  std::get<MetricRule>(rule.body).arguments.values["sql"] = Value::String(sql);
  return entry.Bounded(rule);
}

/// If it is left out, the other keys show it.
Result<std::string> TypeOfEntry(const YamlDocument& document, const YamlNode& node) {
  static constexpr std::array<std::string_view, 4> kTypes = {"library", "sql", "custom", "text"};
  if (const YamlNode* type = Given(node, "type")) return document.Word(*type, "type", kTypes);
  if (Given(node, "query") != nullptr) return "sql";
  if (Given(node, "engine") != nullptr) return "custom";
  const bool is_prose = std::ranges::none_of(node.entries, [](const YamlEntry& entry) {
    return entry.key.text == "metric" || entry.key.text == "rule" ||
           entry.key.text.starts_with("must");
  });
  return is_prose ? "text" : "library";
}

Result<Rule> RuleOfEntry(const Element& element, const YamlNode& node, std::string_view type) {
  QualityEntry entry{element, node, Alternatives(1)};
  YamlNode others;
  for (const YamlEntry& setting : node.entries) {
    if (!setting.key.text.starts_with("must")) {
      others.entries.push_back({setting.key});
    } else if (!setting.value.IsNull()) {
      Alternatives both;
      for (const auto& more :
           FIRELINE_TRY(ReadOperator(element.document, setting, type == "sql"))) {
        for (const auto& conditions : entry.alternatives)
          both.emplace_back(conditions).append_range(more);
      }
      entry.alternatives = std::move(both);
    }
  }
  element.NoteUnknownKeys(others, kQualityKeys);
  if (const YamlNode* arguments = Given(node, "arguments");
      arguments != nullptr && type == "library")
    element.NoteUnknownKeys(*arguments, "missingValues validValues pattern properties");
  if (type == "sql") return SqlRule(entry);
  return type == "custom" ? CustomRule(entry) : LibraryRule(entry);
}

/// The standard leaves its words open.
Severity SeverityOf(const YamlNode& node) {
  static constexpr std::array<std::string_view, 6> kMild = {"warning",     "warn", "info",
                                                            "information", "low",  "minor"};
  const bool is_mild = std::ranges::contains(kMild, AsciiLower(TextAt(node, "severity")));
  return is_mild ? Severity::kWarning : Severity::kError;
}

/// What the entry asks, without its prose, so that rewording keeps its id.
std::string DefinitionOf(YamlNode node) {
  static constexpr std::array<std::string_view, 8> kAsked = {
      "metric", "rule", "arguments", "unit", "query", "implementation", "validValues", "pattern"};
  std::erase_if(node.entries, [](const YamlEntry& entry) {
    return !entry.key.text.starts_with("must") && !std::ranges::contains(kAsked, entry.key.text);
  });
  return node.Canonical();
}

void Define(Rule& rule, const std::string& definition) {
  rule.definition = definition;
  if (auto* composite = std::get_if<CompositeRule>(&rule.body)) {
    for (Rule& part : composite->parts) Define(part, definition);
  }
}

}  // namespace

Rule QualityEntry::Bounded(const Rule& metric) const {
  std::vector<Rule> parts;
  for (const std::vector<Condition>& conditions : alternatives)
    std::get<MetricRule>(parts.emplace_back(metric).body).conditions = conditions;
  return Composite(false, std::move(parts));
}

Result<std::vector<Rule>> QualityRules(const Element& element) {
  std::vector<Rule> rules;
  for (const YamlNode& node : FIRELINE_TRY(MapsAt(element.document, element.node, "quality"))) {
    const std::string type = FIRELINE_TRY(TypeOfEntry(element.document, node));
    const std::string description(TrimBlanks(TextAt(node, "description")));
    if (type == "text") {
      element.notes.push_back(
          fmt::format("the text rule on line {} of the contract is not checked: {}", node.line,
                      Quoted(description)));
      continue;
    }
    Result<Rule> read = RuleOfEntry(element, node, type);
    if (!read && read.error().kind == ErrorKind::kEvaluation)
      read =
          Unsupported(fmt::format("the quality rule on line {}", node.line), read.error().message);
    Rule& rule = rules.emplace_back(FIRELINE_TRY(std::move(read)));
    for (const std::string_view key : {"id", "name"}) {
      if (std::string name = TextAt(node, key); !name.empty()) rule.name = std::move(name);
    }
    rule.hint = description;
    rule.severity = SeverityOf(node);
    Define(rule, element.path.Key() + DefinitionOf(node));
  }
  return rules;
}

}  // namespace fireline::odcs
