#include <array>
#include <utility>

#include "core/duration.h"
#include "core/text.h"
#include "formats/yaml/anomaly_reader.h"
#include "formats/yaml/rule_reader.h"
#include "rules/selection.h"

namespace fireline {
namespace {

Result<std::vector<SchemaRule::Column>> ReadDeclaredColumns(const YamlDocument& document,
                                                            const YamlNode& node) {
  std::vector<SchemaRule::Column> columns;
  if (!node.IsMap()) {
    for (std::string& name : FIRELINE_TRY(document.Texts(node, "a column")))
      columns.push_back({std::move(name)});
  }
  for (const auto& [name, type] : node.entries) {
    columns.push_back({name.text});
    if (type.IsNull()) continue;
    const std::string text = FIRELINE_TRY(document.Text(type, "a type"));
    if (text.starts_with("any ")) {
      columns.back().family = AsciiLower(TrimBlanks(std::string_view(text).substr(4)));
      if (IsTypeSelector(columns.back().family)) continue;
      return document.ErrorAt(type, "{} is no family of types, such as numeric or temporal",
                              Quoted(columns.back().family));
    }
    columns.back().type = FIRELINE_TRY(ReadType(document, type));
  }
  return columns;
}

}  // namespace

Status ReadFreshnessRule(const RuleSyntax& syntax, Rule& rule) {
  const auto& [document, key, value, place] = syntax;
  static constexpr std::array<std::string_view, 3> kKeys = {"max", "anomaly", "column"};
  if (!value.IsNull())
    FIRELINE_TRY(
        document.ExpectKeys(value, key.text, std::span(kKeys).first(place.on_column ? 2 : 3)));
  FreshnessRule body;
  if (const YamlNode* max = value.Find("max")) {
    const std::string text = FIRELINE_TRY(document.Text(*max, "max"));
    body.max_age = ParseDuration(text);
    if (!body.max_age)
      return document.ErrorAt(*max, "max must be a duration such as 30m, 2h or 7d, not {}",
                              Quoted(text));
  }
  if (const YamlNode* anomaly = value.Find("anomaly"))
    body.anomaly = FIRELINE_TRY(ReadAnomaly(document, *anomaly));
  if (const YamlNode* column = value.Find("column")) {
    rule.columns = {FIRELINE_TRY(document.Text(*column, "column"))};
  } else if (!place.on_column) {
    return document.ErrorAt(key, "freshness needs a 'column'");
  }
  rule.body = body;
  return {};
}

Status ReadSchemaRule(const RuleSyntax& syntax, Rule& rule) {
  const auto& [document, key, value, place] = syntax;
  if (place.on_column) return document.ErrorAt(key, "schema belongs under 'table'");
  static constexpr std::array<std::string_view, 3> kKeys = {"columns", "extra", "ordered"};
  FIRELINE_TRY(document.ExpectKeys(value, key.text, kKeys));
  SchemaRule body;
  if (const YamlNode* columns = value.Find("columns"))
    body.columns = FIRELINE_TRY(ReadDeclaredColumns(document, *columns));
  if (body.columns.empty())
    return document.ErrorAt(key, "schema needs 'columns', as in {{year: bigint}}");
  if (const YamlNode* extra = value.Find("extra")) {
    static constexpr std::array<std::string_view, 6> kChoices = {"allow",  "forbid", "deny",
                                                                 "reject", "fail",   "error"};
    const std::optional<bool> flag = ParseFlag(extra->text);
    body.allow_extra =
        flag ? *flag : FIRELINE_TRY(document.Word(*extra, "extra", kChoices)) == "allow";
  }
  if (const YamlNode* ordered = value.Find("ordered"))
    body.ordered = FIRELINE_TRY(document.Flag(*ordered, "ordered"));
  rule.body = std::move(body);
  return {};
}

}  // namespace fireline
