#include "cells/json_schema_keywords.h"

#include <algorithm>
#include <array>
#include <set>

#include "cells/python_regex.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

/// A keyword's value, or a part of it, with the readers of each shape that it may have to be.
struct SchemaKeyword {
  using Node = JsonSchemaNode::Node;
  using enum JsonDatum::Kind;

  const JsonDatum& value;
  std::string place;
  JsonSchemaDraft draft;
  const SubschemaReader& read_subschema;

  [[nodiscard]] Status Expect(bool holds, std::string_view shape) const {
    if (holds) return {};
    return SchemaErrorAt(place, fmt::format("must be {}", shape));
  }

  [[nodiscard]] SchemaKeyword Item(std::size_t i) const {
    const std::string step = value.Is(kObject) ? value.keys[i] : std::to_string(i);
    return {value.items[i], place + '/' + step, draft, read_subschema};
  }

  [[nodiscard]] Status Flag(bool& out) const {
    out = value.number != 0;
    return Expect(value.Is(kBoolean), "true or false");
  }

  [[nodiscard]] Status Count(std::size_t& out) const {
    FIRELINE_TRY(Expect(value.IsWhole() && value.number >= 0, "a whole number, 0 or more"));
    out = static_cast<std::size_t>(std::min(value.number, 0x1p62));
    return {};
  }

  [[nodiscard]] Status Names(std::span<const JsonDatum>& out) const {
    std::set<std::string_view> names;
    for (const JsonDatum& item : value.items) {
      if (item.Is(kString)) names.insert(item.text);
    }
    out = value.items;
    return Expect(value.Is(kArray) && names.size() == out.size(), "a list of different strings");
  }

  [[nodiscard]] Status Schema(Node& out, bool may_be_boolean_in_draft4 = false) const {
    const bool may_be_boolean = may_be_boolean_in_draft4 || draft > JsonSchemaDraft::k4;
    FIRELINE_TRY(Expect(value.Is(kObject) || (value.Is(kBoolean) && may_be_boolean), "a schema"));
    out = FIRELINE_TRY(read_subschema(value, place));
    return {};
  }

  [[nodiscard]] Status Schemas(std::vector<Node>& out) const {
    FIRELINE_TRY(Expect(value.Is(kArray) && !value.items.empty(), "a list of one schema or more"));
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      FIRELINE_TRY(Item(i).Schema(out.emplace_back()));
    }
    return {};
  }

  [[nodiscard]] Status EachMember(
      const std::function<Status(const std::string& key, const SchemaKeyword& member)>& read)
      const {
    FIRELINE_TRY(Expect(value.Is(kObject), "an object"));
    for (std::size_t i = 0; i < value.keys.size(); ++i) FIRELINE_TRY(read(value.keys[i], Item(i)));
    return {};
  }

  [[nodiscard]] Result<Regex> Pattern(std::string_view python) const {
    Result<Regex> regex = TranslatePythonRegex(python).and_then(Regex::Compile);
    if (!regex) return SchemaErrorAt(place, "is unusable: " + regex.error().message);
    return regex;
  }

  [[nodiscard]] Status Type(std::vector<JsonSchemaNode::Type>& out) const {
    // In the order of JsonSchemaNode::Type.
    static constexpr auto kNames = std::to_array<std::string_view>(
        {"null", "boolean", "number", "string", "array", "object", "integer"});
    const auto found = std::ranges::find(kNames, value.text);
    FIRELINE_TRY(
        Expect(found != kNames.end(),
               R"("null", "boolean", "integer", "number", "string", "array" or "object")"));
    out.push_back(*found == "integer" && draft == JsonSchemaDraft::k4
                      ? JsonSchemaNode::Type::kWrittenAsInteger
                      : static_cast<JsonSchemaNode::Type>(found - kNames.begin()));
    return {};
  }
};

Status ReadBoundKeyword(std::string_view name, const SchemaKeyword& keyword,
                        const JsonDatum& schema, JsonSchemaNode& node) {
  const bool is_upper = name.ends_with("aximum");
  bool is_exclusive = name.starts_with("exclusive");
  if (keyword.draft == JsonSchemaDraft::k4) {
    if (is_exclusive) return keyword.Flag(is_exclusive);
    const JsonDatum* flag = schema.Find(is_upper ? "exclusiveMaximum" : "exclusiveMinimum");
    is_exclusive = flag != nullptr && flag->number != 0;
  }
  node.bounds.push_back({&keyword.value, is_upper, is_exclusive});
  return keyword.Expect(keyword.value.Is(JsonDatum::Kind::kNumber), "a number");
}

Status ReadValueKeyword(std::string_view name, const SchemaKeyword& keyword, JsonSchemaNode& node) {
  using enum JsonDatum::Kind;
  const JsonDatum& value = keyword.value;
  if (name == "type") {
    if (!value.Is(kArray) || value.items.empty()) return keyword.Type(node.types);
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      FIRELINE_TRY(keyword.Item(i).Type(node.types));
    }
  } else if (name == "enum") {
    node.choices.emplace_back(value.items);
    return keyword.Expect(value.Is(kArray), "a list");
  } else if (name == "const" && keyword.draft >= JsonSchemaDraft::k6) {
    node.choices.emplace_back(&value, 1);
  } else if (name == "multipleOf") {
    node.multiple_of = &value;
    FIRELINE_TRY(keyword.Expect(value.Is(kNumber) && value.number > 0, "a number above 0"));
    return keyword.Expect(value.text.size() <= 18, "of at most 18 digits");
  } else if (name == "pattern") {
    FIRELINE_TRY(keyword.Expect(value.Is(kString), "a string"));
    node.pattern = FIRELINE_TRY(keyword.Pattern(value.text));
  }
  if (name == "minLength") return keyword.Count(node.length.least);
  if (name == "maxLength") return keyword.Count(node.length.most);
  return {};
}

Status ReadArrayKeyword(std::string_view name, const SchemaKeyword& keyword,
                        const JsonDatum& schema, JsonSchemaNode& node) {
  using enum JsonSchemaDraft;
  if (name == "minItems") return keyword.Count(node.item_count.least);
  if (name == "maxItems") return keyword.Count(node.item_count.most);
  if (name == "uniqueItems") return keyword.Flag(node.unique_items);
  if (name == "contains" && keyword.draft >= k6) return keyword.Schema(node.contains);
  if (keyword.draft >= k2019) {
    if (name == "minContains") return keyword.Count(node.contains_count.least);
    if (name == "maxContains") return keyword.Count(node.contains_count.most);
    if (name == "unevaluatedItems") return keyword.Schema(node.unevaluated_items);
  }
  const JsonDatum* items = schema.Find("items");
  const bool is_tuple =
      keyword.draft < k2020 && items != nullptr && items->Is(JsonDatum::Kind::kArray);
  if (name == "items") {
    return is_tuple ? keyword.Schemas(node.first_items) : keyword.Schema(node.other_items);
  }
  if (name == "additionalItems" && is_tuple) return keyword.Schema(node.other_items, true);
  if (name == "prefixItems" && keyword.draft == k2020) return keyword.Schemas(node.first_items);
  return {};
}

Status ReadObjectKeyword(std::string_view name, const SchemaKeyword& keyword,
                         JsonSchemaNode& node) {
  using enum JsonSchemaDraft;
  const bool is_modern = keyword.draft >= k2019;
  if (name == "minProperties") return keyword.Count(node.property_count.least);
  if (name == "maxProperties") return keyword.Count(node.property_count.most);
  if (name == "required") return keyword.Names(node.required);
  if (name == "additionalProperties") return keyword.Schema(node.other_properties, true);
  if (name == "propertyNames" && keyword.draft >= k6) return keyword.Schema(node.property_names);
  if (name == "unevaluatedProperties" && is_modern) {
    return keyword.Schema(node.unevaluated_properties);
  }
  if (name == "properties") {
    return keyword.EachMember([&](const std::string& key, const SchemaKeyword& member) {
      return member.Schema(node.properties[key]);
    });
  }
  if (name == "patternProperties") {
    return keyword.EachMember([&](const std::string& key, const SchemaKeyword& member) -> Status {
      node.pattern_properties.emplace_back(FIRELINE_TRY(member.Pattern(key)), nullptr);
      return member.Schema(node.pattern_properties.back().second);
    });
  }
  if (is_modern ? name == "dependentRequired" || name == "dependentSchemas"
                : name == "dependencies") {
    return keyword.EachMember([&](const std::string& key, const SchemaKeyword& member) {
      JsonSchemaNode::Dependency& dependency = node.dependencies.emplace_back(key);
      const bool lists_names =
          is_modern ? name == "dependentRequired" : member.value.Is(JsonDatum::Kind::kArray);
      return lists_names ? member.Names(dependency.required) : member.Schema(dependency.schema);
    });
  }
  return {};
}

Status ReadLogicKeyword(std::string_view name, const SchemaKeyword& keyword, JsonSchemaNode& node) {
  if (name == "allOf") return keyword.Schemas(node.all_of);
  if (name == "anyOf") return keyword.Schemas(node.any_of);
  if (name == "oneOf") return keyword.Schemas(node.one_of);
  if (name == "not") return keyword.Schema(node.negated);
  if (keyword.draft >= JsonSchemaDraft::k7) {
    if (name == "if") return keyword.Schema(node.condition);
    if (name == "then") return keyword.Schema(node.then);
    if (name == "else") return keyword.Schema(node.otherwise);
  }
  if (name == "definitions" || (name == "$defs" && keyword.draft >= JsonSchemaDraft::k2019)) {
    return keyword.EachMember([](const std::string& /*key*/, const SchemaKeyword& member) {
      JsonSchemaNode::Node only_for_references = nullptr;
      return member.Schema(only_for_references);
    });
  }
  return {};
}

}  // namespace

Status ReadSchemaKeywords(const JsonDatum& schema, JsonSchemaDraft draft, const std::string& place,
                          const SubschemaReader& read_subschema, JsonSchemaNode& node) {
  const SchemaKeyword whole{schema, place, draft, read_subschema};
  return whole.EachMember([&](const std::string& name, const SchemaKeyword& keyword) -> Status {
    if (name == "minimum" || name == "maximum" || name == "exclusiveMinimum" ||
        name == "exclusiveMaximum") {
      return ReadBoundKeyword(name, keyword, schema, node);
    }
    FIRELINE_TRY(ReadValueKeyword(name, keyword, node));
    FIRELINE_TRY(ReadArrayKeyword(name, keyword, schema, node));
    FIRELINE_TRY(ReadObjectKeyword(name, keyword, node));
    return ReadLogicKeyword(name, keyword, node);
  });
}

std::unexpected<Error> SchemaErrorAt(std::string_view place, std::string_view fault) {
  return EvaluationError("in the JSON Schema, {} {}", Printable(place, 200), fault);
}

}  // namespace fireline
