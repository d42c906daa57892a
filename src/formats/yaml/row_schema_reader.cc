#include <array>
#include <cstdint>
#include <utility>

#include "core/datetime_pattern.h"
#include "core/text.h"
#include "formats/yaml/rule_reader.h"

namespace fireline {
namespace {

constexpr std::size_t kMostRowSchemaColumns = 1000;

Result<Type> ReadCastType(const YamlDocument& document, const YamlNode& node) {
  Type type = FIRELINE_TRY(ReadType(document, node));
  if (type.IsNumeric() || type.IsTemporal() || type.id() == TypeId::kString ||
      type.id() == TypeId::kBoolean)
    return type;
  return document.ErrorAt(node, "a row schema takes strings, numbers, booleans and times, not {}",
                          type.ToString());
}

Status ReadColumnSetting(const YamlDocument& document, const YamlEntry& setting,
                         RowSchemaTest::Column& column) {
  const std::string& name = setting.key.text;
  const YamlNode& value = setting.value;
  if (name == "nullable") {
    column.nullable = FIRELINE_TRY(document.Flag(value, name));
  } else if (name == "matches") {
    column.pattern = FIRELINE_TRY(ReadPattern(document, value));
  } else if (name == "mask") {
    if (!column.type.IsTemporal())
      return document.ErrorAt(value, "mask is for the types date and timestamp");
    column.mask = FIRELINE_TRY(document.Text(value, name));
    FIRELINE_TRY(document.At(value, DatetimePattern::Compile(column.mask)));
  } else if (name == "min" || name == "max") {
    const Constant bound = FIRELINE_TRY(ReadConstant(document, value, name));
    if (!column.type.IsNumeric() || !bound.For(column.type))
      return document.ErrorAt(value, "{} must be a number, beside a type such as int", name);
    if (!column.range) column.range.emplace();
    (name == "min" ? column.range->low : column.range->high) = bound;
  } else if (name == "min_length" || name == "max_length") {
    FIRELINE_TRY(document.Number(value, name, 0, INT32_MAX));
    if (!column.length) column.length = RangeTest{.of_length = true};
    (name == "min_length" ? column.length->low : column.length->high) =
        FIRELINE_TRY(ReadConstant(document, value, name));
  }
  return {};
}

Result<RowSchemaTest::Column> ReadRowSchemaColumn(const YamlDocument& document,
                                                  const YamlEntry& entry) {
  const auto& [name, node] = entry;
  RowSchemaTest::Column column{FIRELINE_TRY(document.Text(name, "a column"))};
  if (const YamlNode* type = node.IsMap() ? node.Find("type") : &node)
    column.type = FIRELINE_TRY(ReadCastType(document, *type));
  if (!node.IsMap()) return column;
  static constexpr std::array<std::string_view, 8> kKeys = {
      "type", "nullable", "min", "max", "min_length", "max_length", "matches", "mask"};
  FIRELINE_TRY(document.ExpectKeys(node, "a column of row_schema", kKeys));
  for (const YamlEntry& setting : node.entries)
    FIRELINE_TRY(ReadColumnSetting(document, setting, column));
  return column;
}

}  // namespace

Result<RowSchemaTest> ReadRowSchema(const RuleSyntax& syntax) {
  const auto& [document, key, value, place] = syntax;
  static constexpr std::array<std::string_view, 1> kKeys = {"columns"};
  FIRELINE_TRY(document.ExpectKeys(value, key.text, kKeys));
  const YamlNode* columns = value.Find("columns");
  if (columns == nullptr || columns->entries.empty())
    return document.ErrorAt(key, "row_schema needs 'columns', as in {{id: {{type: int, min: 1}}}}");
  if (columns->entries.size() > kMostRowSchemaColumns)
    return document.ErrorAt(key, "row_schema takes at most {} columns",
                            WithCommas(kMostRowSchemaColumns));
  RowSchemaTest test;
  for (const YamlEntry& entry : columns->entries)
    test.columns.push_back(FIRELINE_TRY(ReadRowSchemaColumn(document, entry)));
  return test;
}

}  // namespace fireline
