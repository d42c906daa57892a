#include <algorithm>
#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "cells/json_schema.h"
#include "core/datetime_pattern.h"
#include "core/text.h"
#include "expr/parser.h"
#include "formats/yaml/rule_reader.h"

namespace fireline {
namespace {

/// For the rules that take nothing: the bare word, or `true`.
Status ExpectTrue(const RuleSyntax& syntax) {
  if (syntax.value.IsNull() || FIRELINE_TRY(syntax.document.Flag(syntax.value, syntax.key.text)))
    return {};
  return syntax.document.ErrorAt(syntax.key, "'{}: false' checks nothing; remove the rule",
                                 syntax.key.text);
}

Result<UniqueTest> ReadUnique(const RuleSyntax& syntax, Rule& rule) {
  if (syntax.place.on_column) {
    if (syntax.value.IsList())
      return syntax.document.ErrorAt(syntax.key, "a key of several columns belongs under 'table'");
    FIRELINE_TRY(ExpectTrue(syntax));
    return UniqueTest{};
  }
  const YamlNode* inner = syntax.value.entries.size() == 1 ? syntax.value.Find("columns") : nullptr;
  rule.columns = FIRELINE_TRY(
      syntax.document.Texts(inner != nullptr ? *inner : syntax.value, "a column of unique"));
  if (rule.columns.empty())
    return syntax.document.ErrorAt(syntax.key, "unique needs its columns, as in 'unique: [a, b]'");
  return UniqueTest{};
}

Result<SetTest> ReadSet(const RuleSyntax& syntax) {
  if (!syntax.value.IsList()) {
    return syntax.document.ErrorAt(syntax.key, "{0} takes a list, as in '{0}: [a, b]'",
                                   syntax.key.text);
  }
  SetTest test{.allowed = syntax.key.text == "in"};
  for (const YamlNode& member : syntax.value.items) {
    // `in: [a, null]` only says that nulls are fine, which they always are.
    if (member.IsNull() && (member.text.empty() || (test.allowed && member.text == "null")))
      continue;
    test.members.push_back(
        FIRELINE_TRY(ReadConstant(syntax.document, member, "a member of the set")));
    test.members.back().is_null_word = member.IsNull();
  }
  return test;
}

/// The node of one end of a range in the form `{above: 1, max: 5}`; null if that end is open.
Result<const YamlNode*> FindEnd(const RuleSyntax& syntax, std::string_view inclusive,
                                std::string_view exclusive) {
  const YamlNode* closed = syntax.value.Find(inclusive);
  const YamlNode* open = syntax.value.Find(exclusive);
  if (closed != nullptr && open != nullptr)
    return syntax.document.ErrorAt(*open, "give either {} or {}", inclusive, exclusive);
  return closed != nullptr ? closed : open;
}

Result<RangeTest> ReadRange(const RuleSyntax& syntax) {
  const auto& [document, key, value, place] = syntax;
  RangeTest test{.of_length = key.text == "length",
                 .excludes_low = value.Find("above") != nullptr,
                 .excludes_high = value.Find("below") != nullptr,
                 .inside = key.text != "not_between"};
  const YamlNode* low_node = nullptr;
  const YamlNode* high_node = nullptr;
  if (value.IsMap()) {
    static constexpr std::array<std::string_view, 5> kKeys = {"min", "above", "max", "below",
                                                              "allow_nan"};
    FIRELINE_TRY(document.ExpectKeys(value, key.text, kKeys));
    if (const YamlNode* flag = value.Find("allow_nan"))
      test.allows_nan = FIRELINE_TRY(document.Flag(*flag, "allow_nan"));
    low_node = FIRELINE_TRY(FindEnd(syntax, "min", "above"));
    high_node = FIRELINE_TRY(FindEnd(syntax, "max", "below"));
  } else if (value.items.size() == 2) {
    low_node = &value.items.front();
    high_node = &value.items.back();
  }
  for (const auto& [node, end] : {std::pair(low_node, &test.low), {high_node, &test.high}}) {
    if (node == nullptr || node->IsNull()) continue;
    if (test.of_length) FIRELINE_TRY(document.Number(*node, "a length", 0, INT32_MAX));
    *end = FIRELINE_TRY(ReadConstant(document, *node, "a bound"));
  }
  if (!test.low && !test.high)
    return document.ErrorAt(key, "{} takes [low, high], with null for one open end", key.text);
  for (const TypeId type : {TypeId::kDouble, TypeId::kTimestamp}) {
    const std::optional<Value> low =
        test.low && !test.low->quoted ? test.low->For(type) : std::nullopt;
    const std::optional<Value> high = test.high ? test.high->For(type) : std::nullopt;
    if (low && high && *low > *high) {
      return document.ErrorAt(key, "the low end {} is above the high end {}", test.low->text,
                              test.high->text);
    }
  }
  return test;
}

Result<CellTypeTest> ReadCellType(const RuleSyntax& syntax) {
  const auto& [document, key, value, place] = syntax;
  static constexpr std::array<std::string_view, 7> kKinds = {
      "date", "timestamp", "integer", "number", "boolean", "string", "json"};
  if (value.IsMap()) {
    FIRELINE_TRY(document.ExpectKeys(value, "type", std::span(kKinds).first(2)));
    if (value.entries.size() != 1)
      return document.ErrorAt(key, "type takes one pattern, as in {{date: dd.MM.yyyy}}");
    const auto& [kind, pattern] = value.entries[0];
    CellTypeTest test{kind.text, FIRELINE_TRY(document.Text(pattern, "the pattern"))};
    FIRELINE_TRY(document.At(pattern, DatetimePattern::Compile(test.pattern)));
    return test;
  }
  const std::string name = AsciiLower(FIRELINE_TRY(document.Text(value, "type")));
  if (name == "decimal" || name == "numeric") return CellTypeTest{"number"};
  const Result<Type> type = ParseType(name);
  if (type && type->IsNumeric() && name != "integer") {
    return CellTypeTest{.kind = type->IsIntegral() ? "integer" : "number", .width = *type};
  }
  return CellTypeTest{FIRELINE_TRY(document.Word(value, "type", kKinds))};
}

/// A bare scalar is text, unless JSON spells a number or a boolean so.
Result<std::string> YamlAsJson(const YamlDocument& document, const YamlNode& node) {
  if (node.IsNull()) return "null";
  std::vector<std::string> parts;
  parts.reserve(node.items.size() + node.entries.size());
  for (const YamlNode& item : node.items) parts.push_back(FIRELINE_TRY(YamlAsJson(document, item)));
  if (node.IsList()) return fmt::format("[{}]", fmt::join(parts, ", "));
  for (const auto& [key, value] : node.entries) {
    const std::string name = QuoteJson(FIRELINE_TRY(document.Text(key, "a key")));
    parts.push_back(name + ": " + FIRELINE_TRY(YamlAsJson(document, value)));
  }
  if (node.IsMap()) return fmt::format("{{{}}}", fmt::join(parts, ", "));
  const std::string text = FIRELINE_TRY(document.Text(node, "a value"));
  const bool is_literal =
      text == "true" || text == "false" || (IsJson(text) && IsDigit(text.back()));
  return is_literal && !node.quoted ? text : QuoteJson(text);
}

Result<CellTypeTest> ReadJsonSchema(const RuleSyntax& syntax) {
  const auto& [document, key, value, place] = syntax;
  const std::string schema =
      FIRELINE_TRY(value.IsMap() ? YamlAsJson(document, value) : document.Text(value, key.text));
  FIRELINE_TRY(document.At(value, JsonSchema::Compile(schema)));
  return CellTypeTest{"json", schema};
}

Result<CastTest> ReadCast(const RuleSyntax& syntax) {
  const YamlDocument& document = syntax.document;
  if (syntax.value.entries.size() != 1)
    return document.ErrorAt(syntax.key, "type takes one type, as in {{cast: 'decimal(10,2)'}}");
  const auto& [word, type] = syntax.value.entries[0];
  const std::string name = FIRELINE_TRY(document.Text(type, word.text));
  return CastTest{FIRELINE_TRY(document.At(type, ParseType(name))), word.text == "cast"};
}

Result<ReferenceTest> ReadReference(const RuleSyntax& syntax, Rule& rule) {
  const auto& [document, key, value, place] = syntax;
  static constexpr std::array<std::string_view, 5> kOnTable = {"source", "table", "read", "columns",
                                                               "to"};
  static constexpr std::array<std::string_view, 4> kOnColumn = {"source", "table", "read",
                                                                "column"};
  FIRELINE_TRY(document.ExpectKeys(
      value, key.text, place.on_column ? std::span<const std::string_view>(kOnColumn) : kOnTable));
  Reference other = FIRELINE_TRY(ReadOtherSource(document, value, key.text));
  for (const auto& [name, setting] : value.entries) {
    if (name.text == "column") other.columns = {FIRELINE_TRY(document.Text(setting, name.text))};
    if (name.text == "columns") rule.columns = FIRELINE_TRY(document.Texts(setting, name.text));
    if (name.text == "to") other.columns = FIRELINE_TRY(document.Texts(setting, name.text));
  }
  if (other.columns.empty()) other.columns = rule.columns;
  if (!place.on_column && (rule.columns.empty() || rule.columns.size() != other.columns.size())) {
    return document.ErrorAt(
        key,
        "under 'table', references needs 'columns', and as many in 'to' if their names differ");
  }
  return ReferenceTest{std::move(other)};
}

Result<OrderTest> ReadOrder(const RuleSyntax& syntax) {
  const auto& [document, key, value, place] = syntax;
  OrderTest test{.increasing = key.text == "increasing"};
  if (!value.IsMap()) {
    FIRELINE_TRY(ExpectTrue(syntax));
    return test;
  }
  static constexpr std::array<std::string_view, 2> kSettings = {"strictly", "order_by"};
  FIRELINE_TRY(document.ExpectKeys(value, key.text, kSettings));
  if (const YamlNode* strictly = value.Find("strictly"))
    test.strictly = FIRELINE_TRY(document.Flag(*strictly, "strictly"));
  if (const YamlNode* order = value.Find("order_by")) {
    test.order_by = FIRELINE_TRY(document.Texts(*order, "a column of order_by"));
    if (test.order_by.empty()) return document.ErrorAt(*order, "order_by needs a column");
  }
  return test;
}

Result<RowRule::Test> ReadRowTest(const RuleSyntax& syntax, Rule& rule) {
  if (rule.key == "unique") return ReadUnique(syntax, rule);
  if (rule.key == "references") return ReadReference(syntax, rule);
  if (rule.key == "dataset_match" || rule.key == "row_schema") {
    if (syntax.place.on_column)
      return syntax.document.ErrorAt(syntax.key, "{} belongs under 'table'", rule.key);
    if (rule.key == "row_schema") return ReadRowSchema(syntax);
    return ReadDatasetMatch(syntax, rule);
  }
  if (rule.key == "satisfies")
    return PredicateTest{FIRELINE_TRY(ReadSql(syntax.document, syntax.value, rule.key))};
  if (!syntax.place.on_column) {
    return syntax.document.ErrorAt(
        syntax.key, "{} is about one column, so it belongs under 'columns' or 'each'", rule.key);
  }
  if (rule.key == "in" || rule.key == "not_in") return ReadSet(syntax);
  if (rule.key == "between" || rule.key == "not_between" || rule.key == "length")
    return ReadRange(syntax);
  if (rule.key == "matches") return ReadPattern(syntax.document, syntax.value);
  if (rule.key == "type" &&
      (syntax.value.Find("cast") != nullptr || syntax.value.Find("not_cast") != nullptr))
    return ReadCast(syntax);
  if (rule.key == "type") return ReadCellType(syntax);
  if (rule.key == "json_schema") return ReadJsonSchema(syntax);
  if (rule.key == "increasing" || rule.key == "decreasing") return ReadOrder(syntax);
  FIRELINE_TRY(ExpectTrue(syntax));
  return NotNullTest{};
}

}  // namespace

std::span<const std::string_view> RowRuleKeys() {
  static constexpr std::array<std::string_view, 16> kKeys = {
      "not_null",   "unique",     "in",         "not_in",     "between",     "length",
      "matches",    "type",       "satisfies",  "references", "not_between", "dataset_match",
      "row_schema", "increasing", "decreasing", "json_schema"};
  return kKeys;
}

Status ReadRowRule(const RuleSyntax& syntax, Rule& rule) {
  rule.body = RowRule{FIRELINE_TRY(ReadRowTest(syntax, rule))};
  return {};
}

}  // namespace fireline
