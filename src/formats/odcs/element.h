#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/suite_loader.h"
#include "formats/yaml/document.h"
#include "rules/suite.h"

namespace fireline::odcs {

/// Null if the key is absent or its value is null, which the standard's examples use alike.
const YamlNode* Given(const YamlNode& map, std::string_view key);
/// Empty unless the key has a single value. A contract's prose and names take no parameters.
std::string TextAt(const YamlNode& map, std::string_view key);
/// The maps in the list that is the key's value.
Result<std::span<const YamlNode>> MapsAt(const YamlDocument& document, const YamlNode& map,
                                         std::string_view key);
/// What the data calls an object or a property.
std::string StoredName(const YamlNode& element);
/// Among a map's `properties`, the one of that name or else that physical name; null if none.
const YamlNode* PropertyNamed(const YamlNode& parent, std::string_view name);

/// Where a property is in a row: a column, and then fields of structs.
struct Path {
  std::vector<std::string> names;  ///< Empty for the row itself.

  [[nodiscard]] Path Child(std::string name) const;
  /// As a rule names it.
  [[nodiscard]] std::string Key() const;
  [[nodiscard]] std::string AsSql() const;
};

/// An object or a property, on its way to rules.
struct Element {
  const YamlDocument& document;
  const YamlNode& object;  ///< The object that it is, or is in.
  const YamlNode& node;
  Path path;
  std::vector<std::string>& notes;
  bool in_array = false;  ///< Whether it is, or is in, the `items` of an array.

  /// A row rule on this property.
  [[nodiscard]] Rule Testing(std::string key, RowRule::Test test) const;
  /// Likewise, for the rows where the property is not null.
  [[nodiscard]] Rule Satisfying(std::string predicate) const;
  /// Notes each key of the map that is not among the words of `known`.
  void NoteUnknownKeys(const YamlNode& map, std::string_view known) const;
};

Sql ExpressionOf(std::string text);
Rule Unsupported(std::string name, std::string reason);
Rule Composite(bool needs_all, std::vector<Rule> parts);

// The parts of a contract, each in its own file.

Result<const YamlNode*> ChooseObject(const YamlDocument& document,
                                     std::span<const YamlNode> objects, const ObjectChoice& choice);

/// The property's entry in a schema rule.
Result<SchemaRule::Column> DeclaredColumn(const Element& property);
/// What its types and `logicalTypeOptions` ask of its values.
Result<std::vector<Rule>> ValueRules(const Element& property);

/// Those of the element's own `quality`.
Result<std::vector<Rule>> QualityRules(const Element& element);
/// The query with the names that `custom_sql` knows for placeholders and the object's name.
Result<std::string> QueryOnSource(const Element& element, const std::string& query);

/// The foreign keys of a property or, for an object, those of any object that start from it.
Result<std::vector<Rule>> RelationshipRules(const Element& element);

}  // namespace fireline::odcs
