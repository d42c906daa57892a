#include <algorithm>
#include <array>
#include <utility>

#include "core/regex.h"
#include "core/text.h"
#include "expr/builtin_patterns.h"
#include "expr/parser.h"
#include "formats/read_settings.h"
#include "formats/yaml/rule_reader.h"

namespace fireline {

Result<Sql> ReadSql(const YamlDocument& document, const YamlNode& node, std::string_view what) {
  Sql sql{FIRELINE_TRY(document.RawText(node, what))};
  sql.tree = ParseExpression(sql.text, document.parameters());
  if (!sql.tree && sql.tree.error().kind == ErrorKind::kUsage) {
    return document.ErrorAt(node, "{}", sql.tree.error().message);
  }
  return sql;
}

Result<Type> ReadType(const YamlDocument& document, const YamlNode& node) {
  const std::string text = FIRELINE_TRY(document.Text(node, "a type"));
  if (text.contains('(') && !text.contains(')')) {
    return document.ErrorAt(
        node, "inside braces, put a type with a comma in quotes, as in \"decimal(10,2)\"");
  }
  return document.At(node, ParseType(text));
}

Result<Constant> ReadConstant(const YamlDocument& document, const YamlNode& node,
                              std::string_view what) {
  return Constant{FIRELINE_TRY(document.Text(node, what)),
                  node.quoted && !IsLoneParameter(node.text)};
}

Result<std::vector<Condition>> ReadNumberConditions(const YamlDocument& document,
                                                    const YamlNode& map) {
  std::vector<Condition> conditions;
  for (const auto& [key, value] : map.entries) {
    const auto* found = std::ranges::find(kConditionKeys, key.text);
    if (found == kConditionKeys.end()) continue;
    const auto relation = static_cast<Condition::Relation>(found - kConditionKeys.begin());
    const bool takes_list = relation == Condition::Relation::kNotEquals && value.IsList();
    for (const YamlNode& item : takes_list ? value.OneOrMany() : std::span(&value, 1)) {
      Constant bound = FIRELINE_TRY(ReadConstant(document, item, key.text));
      if (!bound.For(TypeId::kDouble))
        return document.ErrorAt(item, "{} must be a number, not {}", key.text, Quoted(bound.text));
      conditions.push_back({relation, std::move(bound)});
    }
  }
  return conditions;
}

Result<Reference> ReadOtherSource(const YamlDocument& document, const YamlNode& map,
                                  std::string_view what) {
  Reference other;
  for (const auto& [name, setting] : map.entries) {
    if (name.text == "source") other.source = FIRELINE_TRY(document.Path(setting, name.text));
    if (name.text == "table") other.table = FIRELINE_TRY(document.Text(setting, name.text));
    if (name.text == "read") other.read = FIRELINE_TRY(ReadReadOptions(document, setting));
  }
  if (other.source.empty() == other.table.empty())
    return document.ErrorAt(map, "{} takes either a source or a table", what);
  return other;
}

Result<PatternTest> ReadPattern(const YamlDocument& document, const YamlNode& node) {
  if (node.IsList())
    return document.ErrorAt(node, "put a pattern that starts with '[' in single quotes");
  if (!node.IsMap()) {
    const std::string regex = FIRELINE_TRY(document.RawText(node, "the pattern"));
    // A parameter inside a pattern is text to find; one that is the whole pattern is the pattern.
    if (IsLoneParameter(regex))
      return PatternTest{FIRELINE_TRY(document.Text(node, "the pattern"))};
    return PatternTest{
        FIRELINE_TRY(document.At(node, FillParameters(regex, document.parameters(), QuoteRegex)))};
  }
  static constexpr std::array<std::string_view, 1> kKeys = {"builtin"};
  FIRELINE_TRY(document.ExpectKeys(node, "a pattern", kKeys));
  if (node.entries.empty()) return document.ErrorAt(node, "the pattern is empty");
  YamlNode name = node.entries[0].value;
  for (const auto& [alias, known] : {std::pair("card", "credit_card"),
                                     {"card_number", "credit_card"},
                                     {"creditcard", "credit_card"},
                                     {"credit_card_number", "credit_card"},
                                     {"social_security_number", "ssn"}}) {
    if (EqualsIgnoreCase(name.text, alias)) name.text = known;
  }
  std::string builtin = FIRELINE_TRY(document.Word(name, "builtin", BuiltinPatternNames()));
  return PatternTest{std::string(BuiltinPattern(builtin).value()), builtin};
}

Result<ReadOptions> ReadReadOptions(const YamlDocument& document, const YamlNode& node) {
  ReadOptions options;
  if (node.IsNull()) return options;
  std::vector<std::string_view> keys(std::from_range, ScalarReadSettings());
  keys.insert(keys.end(), {"nulls", "types", "text"});
  FIRELINE_TRY(document.ExpectKeys(node, "read", keys));
  for (const auto& [key, value] : node.entries) {
    if (key.text == "nulls") {
      options.nulls = value.IsList() ? FIRELINE_TRY(document.Texts(value, key.text))
                                     : std::vector{FIRELINE_TRY(document.Text(value, key.text))};
    } else if (key.text == "text") {
      options.text = FIRELINE_TRY(document.Texts(value, key.text));
    } else if (key.text == "types") {
      if (!value.IsMap())
        return document.ErrorAt(value, "types must map columns to types, as in {{zip: string}}");
      for (const auto& [column, type] : value.entries) {
        FIRELINE_TRY(document.At(type, PinColumnType(options, column.text,
                                                     FIRELINE_TRY(document.Text(type, "a type")))));
      }
    } else {
      FIRELINE_TRY(document.At(
          value, SetReadSetting(options, key.text, FIRELINE_TRY(document.Text(value, key.text)))));
    }
  }
  return options;
}

}  // namespace fireline
