#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cells/json_datum.h"
#include "core/regex.h"
#include "fireline/error.h"

namespace fireline {

/// One schema or subschema, with the differences between drafts resolved. A keyword that is absent
/// leaves its member empty. All that it points to belongs to its `JsonSchema`.
struct JsonSchemaNode {
  using Node = const JsonSchemaNode*;
  enum class Type { kNull, kBoolean, kNumber, kString, kArray, kObject, kWhole, kWrittenAsInteger };

  struct Count {
    std::size_t least = 0;
    std::size_t most = SIZE_MAX;

    [[nodiscard]] bool Allows(std::size_t count) const { return least <= count && count <= most; }
    [[nodiscard]] bool IsLimited() const { return least > 0 || most < SIZE_MAX; }
  };
  struct Bound {
    const JsonDatum* limit;
    bool is_upper;
    bool is_exclusive;
  };
  /// What an object with that key must also have, or fit.
  struct Dependency {
    std::string_view key;
    std::span<const JsonDatum> required;
    Node schema = nullptr;
  };

  bool is_false = false;
  std::vector<Type> types;
  std::vector<std::span<const JsonDatum>> choices;  ///< From `enum` and from `const`.

  std::vector<Bound> bounds;
  const JsonDatum* multiple_of = nullptr;
  Count length;
  std::optional<Regex> pattern;

  Count item_count;
  bool unique_items = false;
  std::vector<Node> first_items;
  Node other_items = nullptr;
  Node contains = nullptr;
  Count contains_count{1};
  Node unevaluated_items = nullptr;

  Count property_count;
  std::span<const JsonDatum> required;
  std::map<std::string_view, Node> properties;
  std::vector<std::pair<Regex, Node>> pattern_properties;
  Node other_properties = nullptr;
  Node property_names = nullptr;
  std::vector<Dependency> dependencies;
  Node unevaluated_properties = nullptr;

  std::vector<Node> all_of;  ///< With the target of `$ref`.
  std::vector<Node> any_of;
  std::vector<Node> one_of;
  Node negated = nullptr;
  Node condition = nullptr;
  Node then = nullptr;
  Node otherwise = nullptr;

  /// The target of `$dynamicRef` or `$recursiveRef`, unless an outer resource has the same anchor.
  Node dynamic_target = nullptr;
  std::string dynamic_anchor;
  Node resource = nullptr;  ///< The nearest schema that has an `$id`, or the root.
  std::map<std::string, Node> dynamic_anchors;  ///< Of a resource. `$recursiveAnchor` has no name.
};

/// A JSON Schema of a draft from 4 to 2020-12, with the meaning that Python's `jsonschema` gives
/// it. Thread-safe, and cheap to copy.
class JsonSchema {
 public:
  /// Fails, naming the place, on a keyword of the wrong shape or a reference to another document.
  static Result<JsonSchema> Compile(std::string_view json);

  /// False for text that is not JSON. Fails, rather than guess, past a limit of depth or of steps.
  [[nodiscard]] Result<bool> Accepts(std::string_view text) const;

 private:
  std::shared_ptr<const JsonSchemaNode> root_;
};

}  // namespace fireline
