#include <array>
#include <utility>

#include "core/text.h"
#include "formats/yaml/rule_reader.h"

namespace fireline {
namespace {

/// Checks the place and the keys of a comparison, whose conditions are by default `equals: 1`.
Result<std::vector<Condition>> ReadComparison(const RuleSyntax& syntax,
                                              std::vector<std::string_view> keys) {
  const auto& [document, key, value, place] = syntax;
  if (place.on_column) return document.ErrorAt(key, "{} belongs under 'table'", key.text);
  keys.append_range(kConditionKeys);
  FIRELINE_TRY(document.ExpectKeys(value, key.text, keys));
  std::vector<Condition> conditions = FIRELINE_TRY(ReadNumberConditions(document, value));
  if (conditions.empty()) conditions.push_back({Condition::Relation::kEquals, {"1"}});
  return conditions;
}

Result<RatioRule::Side> ReadAggregate(const RuleSyntax& syntax, std::string_view name) {
  const YamlDocument& document = syntax.document;
  const YamlNode* node = syntax.value.Find(name);
  if (node == nullptr)
    return document.ErrorAt(syntax.key, "aggregate_match needs '{}', as in {{sum: amount}}", name);
  static constexpr std::array<std::string_view, 5> kKeys = {"sum", "mean", "source", "table",
                                                            "read"};
  FIRELINE_TRY(document.ExpectKeys(*node, name, kKeys));
  const bool is_sum = node->Find("sum") != nullptr;
  if (is_sum == (node->Find("mean") != nullptr))
    return document.ErrorAt(*node, "'{}' takes either a sum or a mean", name);
  const std::string_view function = is_sum ? "sum" : "mean";
  RatioRule::Side side{FindAnalyzer(function),
                       {FIRELINE_TRY(document.Text(*node->Find(function), function))}};
  if (node->entries.size() > 1) side.other = FIRELINE_TRY(ReadOtherSource(document, *node, name));
  return side;
}

/// Names that both sources share, or a map from this one's to the other's.
Result<std::vector<DatasetMatchTest::Pair>> ReadColumnPairs(const YamlDocument& document,
                                                            const YamlNode& node) {
  std::vector<DatasetMatchTest::Pair> pairs;
  if (!node.IsMap()) {
    for (const std::string& name : FIRELINE_TRY(document.Texts(node, "a column")))
      pairs.push_back({name, name});
  }
  for (const auto& [own, other] : node.entries) {
    pairs.push_back({FIRELINE_TRY(document.Text(own, "a column")),
                     FIRELINE_TRY(document.Text(other, "the other source's column"))});
  }
  return pairs;
}

}  // namespace

Status ReadRatioRule(const RuleSyntax& syntax, Rule& rule) {
  RatioRule body;
  if (rule.key == "row_count_match") {
    body.conditions = FIRELINE_TRY(ReadComparison(syntax, {"source", "table", "read"}));
    body.numerator = body.denominator = {FindAnalyzer("size")};
    body.denominator.other = FIRELINE_TRY(ReadOtherSource(syntax.document, syntax.value, rule.key));
  } else {
    body.conditions = FIRELINE_TRY(ReadComparison(syntax, {"of", "to"}));
    body.numerator = FIRELINE_TRY(ReadAggregate(syntax, "of"));
    body.denominator = FIRELINE_TRY(ReadAggregate(syntax, "to"));
  }
  rule.body = std::move(body);
  return {};
}

Status ReadSchemaMatchRule(const RuleSyntax& syntax, Rule& rule) {
  SchemaMatchRule body;
  body.conditions = FIRELINE_TRY(ReadComparison(syntax, {"source", "table", "read"}));
  body.other = FIRELINE_TRY(ReadOtherSource(syntax.document, syntax.value, rule.key));
  rule.body = std::move(body);
  return {};
}

Result<DatasetMatchTest> ReadDatasetMatch(const RuleSyntax& syntax, Rule& rule) {
  const auto& [document, key, value, place] = syntax;
  static constexpr std::array<std::string_view, 6> kKeys = {"source", "table",   "read",
                                                            "keys",   "columns", "extra"};
  FIRELINE_TRY(document.ExpectKeys(value, key.text, kKeys));
  DatasetMatchTest test{FIRELINE_TRY(ReadOtherSource(document, value, key.text))};
  if (const YamlNode* keys = value.Find("keys")) {
    for (const auto& [own, other] : FIRELINE_TRY(ReadColumnPairs(document, *keys))) {
      rule.columns.push_back(own);
      test.reference.columns.push_back(other);
    }
  }
  if (rule.columns.empty())
    return document.ErrorAt(key, "dataset_match needs 'keys', as in 'keys: [id]'");
  if (const YamlNode* columns = value.Find("columns"))
    test.compared = FIRELINE_TRY(ReadColumnPairs(document, *columns));
  if (const YamlNode* extra = value.Find("extra")) {
    static constexpr std::array<std::string_view, 2> kChoices = {"allow", "forbid"};
    test.allow_extra = FIRELINE_TRY(document.Word(*extra, "extra", kChoices)) == "allow";
  }
  return test;
}

}  // namespace fireline
