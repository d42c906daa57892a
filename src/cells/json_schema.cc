#include "cells/json_schema.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"

namespace fireline {
namespace {

constexpr std::size_t kMaxSchemaDepth = 1'000;
constexpr std::int64_t kMaxSchemaSteps = 10'000'000;

bool HasJsonType(const JsonDatum& value, JsonSchemaNode::Type type) {
  if (type == JsonSchemaNode::Type::kWhole) return value.IsWhole();
  if (type == JsonSchemaNode::Type::kWrittenAsInteger) return value.IsWrittenAsInteger();
  return std::to_underlying(type) == std::to_underlying(value.kind);
}

/// NaN is beyond no bound.
bool IsWithinBound(const JsonDatum& value, const JsonSchemaNode::Bound& bound) {
  if (std::isnan(value.number) || std::isnan(bound.limit->number)) return true;
  const std::weak_ordering order = CompareJson(value, *bound.limit);
  return order == 0 ? !bound.is_exclusive : (order < 0) == bound.is_upper;
}

/// A fractional divisor divides in doubles, as in Python, so 0.07 is no multiple of 0.01.
bool IsJsonMultiple(const JsonDatum& value, const JsonDatum& divisor) {
  if (!divisor.IsWrittenAsInteger()) {
    const double quotient = value.number / divisor.number;
    if (std::isfinite(quotient)) return quotient == std::trunc(quotient);
  } else if (value.IsWrittenAsInteger()) {
    const std::uint64_t modulus = std::stoull(divisor.text);
    std::uint64_t remainder = 0;
    for (const char c : value.text) {
      if (IsDigit(c)) remainder = ((remainder * 10) + (c - '0')) % modulus;
    }
    return remainder == 0;
  }
  return std::fmod(value.number, divisor.number) == 0;
}

bool AreDistinctJson(std::span<const JsonDatum> items) {
  std::vector<const JsonDatum*> sorted;
  for (const JsonDatum& item : items) sorted.push_back(&item);
  const auto precedes = [](auto* left, auto* right) { return CompareJson(*left, *right) < 0; };
  std::ranges::sort(sorted, precedes);
  return std::ranges::adjacent_find(sorted, std::not_fn(precedes)) == sorted.end();
}

bool HasJsonKeys(const JsonDatum& object, std::span<const JsonDatum> keys) {
  return std::ranges::all_of(keys, [&](auto& key) { return object.Find(key.text) != nullptr; });
}

/// Half a surrogate pair becomes U+FFFD, so that a pattern sees one character.
std::string WithoutSurrogates(std::string text) {
  for (std::size_t at = 0; (at = text.find('\xED', at)) != std::string::npos; ++at) {
    if (static_cast<unsigned char>(text[at + 1]) >= 0xA0) text.replace(at, 3, "\uFFFD");
  }
  return text;
}

/// Validates one document. After a failure its answers mean nothing.
class JsonValidation {
 public:
  Result<bool> Run(const JsonSchemaNode& root, const JsonDatum& document) {
    const bool fits = Fits(&root, document);
    if (failure_) return std::unexpected(*failure_);
    return fits;
  }

 private:
  using Node = JsonSchemaNode::Node;
  using enum JsonDatum::Kind;
  /// Which of a value's items some keyword has evaluated. Empty if nothing will ask.
  using Marks = std::vector<bool>;

  /// Any value fits a null node. One that fits adds its marks to `outer`.
  bool Fits(Node node, const JsonDatum& value, Marks* outer = nullptr) {
    if (node == nullptr) return true;
    if (node->is_false || !HasRoom()) return false;
    const Node unevaluated =
        value.Is(kArray) ? node->unevaluated_items : node->unevaluated_properties;
    const bool reports = outer != nullptr && !outer->empty();
    Marks marks(reports || unevaluated != nullptr ? value.items.size() : 0);

    path_.push_back(node);
    bool fits = FitsAlone(*node, value) && (!value.Is(kArray) || FitsArray(*node, value, marks)) &&
                (!value.Is(kObject) || FitsObject(*node, value, marks)) &&
                FitsInPlace(*node, value, marks);
    for (std::size_t i = 0; fits && i < marks.size(); ++i) {
      if (!marks[i]) fits = FitsItem(unevaluated, value, i, marks);
    }
    path_.pop_back();

    for (std::size_t i = 0; fits && reports && i < marks.size(); ++i) {
      if (marks[i]) (*outer)[i] = true;
    }
    return fits;
  }

  bool HasRoom() {
    if (failure_) return false;
    if (path_.size() == kMaxSchemaDepth) {
      failure_ = EvaluationError("the JSON Schema goes more than {} schemas deep on a value",
                                 WithCommas(kMaxSchemaDepth))
                     .error();
    } else if (++steps_ > kMaxSchemaSteps) {
      failure_ = EvaluationError("the JSON Schema takes more than {} steps on a value",
                                 WithCommas(kMaxSchemaSteps))
                     .error();
    }
    return !failure_;
  }

  bool FitsItem(Node node, const JsonDatum& value, std::size_t item, Marks& marks) {
    if (node == nullptr) return true;
    if (!Fits(node, value.items[item])) return false;
    if (!marks.empty()) marks[item] = true;
    return true;
  }

  bool IsFound(const Regex& pattern, const std::string& text) {
    const std::string whole = WithoutSurrogates(text);
    const auto found = pattern.Find(whole);
    if (!found) failure_ = found.error();
    return found && found->has_value();
  }

  bool FitsAlone(const JsonSchemaNode& node, const JsonDatum& value) {
    const auto has_type = [&](JsonSchemaNode::Type type) { return HasJsonType(value, type); };
    if (!node.types.empty() && std::ranges::none_of(node.types, has_type)) return false;
    const auto equals = [&](const JsonDatum& other) { return CompareJson(value, other) == 0; };
    for (const std::span<const JsonDatum> choices : node.choices) {
      if (std::ranges::none_of(choices, equals)) return false;
    }
    if (value.Is(kNumber)) {
      return std::ranges::all_of(node.bounds, [&](auto& b) { return IsWithinBound(value, b); }) &&
             (node.multiple_of == nullptr || IsJsonMultiple(value, *node.multiple_of));
    }
    if (!value.Is(kString)) return true;
    return (!node.length.IsLimited() || node.length.Allows(CountCodePoints(value.text))) &&
           (!node.pattern || IsFound(*node.pattern, value.text));
  }

  bool FitsArray(const JsonSchemaNode& node, const JsonDatum& array, Marks& marks) {
    if (!node.item_count.Allows(array.items.size())) return false;
    if (node.unique_items && !AreDistinctJson(array.items)) return false;
    std::size_t contained = 0;
    for (std::size_t i = 0; i < array.items.size(); ++i) {
      const Node item = i < node.first_items.size() ? node.first_items[i] : node.other_items;
      if (!FitsItem(item, array, i, marks)) return false;
      if (node.contains != nullptr && FitsItem(node.contains, array, i, marks)) ++contained;
    }
    return node.contains == nullptr || node.contains_count.Allows(contained);
  }

  bool FitsObject(const JsonSchemaNode& node, const JsonDatum& object, Marks& marks) {
    if (!node.property_count.Allows(object.keys.size())) return false;
    if (!HasJsonKeys(object, node.required)) return false;
    for (std::size_t i = 0; i < object.keys.size(); ++i) {
      if (!FitsMember(node, object, i, marks)) return false;
    }
    return std::ranges::all_of(node.dependencies, [&](const JsonSchemaNode::Dependency& other) {
      return object.Find(other.key) == nullptr ||
             (HasJsonKeys(object, other.required) && Fits(other.schema, object, &marks));
    });
  }

  bool FitsMember(const JsonSchemaNode& node, const JsonDatum& object, std::size_t member,
                  Marks& marks) {
    const std::string& key = object.keys[member];
    if (node.property_names != nullptr && !Fits(node.property_names, {kString, 0, key})) {
      return false;
    }
    const auto named = node.properties.find(key);
    bool is_described = named != node.properties.end();
    if (is_described && !FitsItem(named->second, object, member, marks)) return false;
    for (const auto& [pattern, schema] : node.pattern_properties) {
      if (!IsFound(pattern, key)) continue;
      if (!FitsItem(schema, object, member, marks)) return false;
      is_described = true;
    }
    return is_described || FitsItem(node.other_properties, object, member, marks);
  }

  bool FitsInPlace(const JsonSchemaNode& node, const JsonDatum& value, Marks& marks) {
    const auto fits = [&](Node part) { return Fits(part, value, &marks); };
    if (!std::ranges::all_of(node.all_of, fits) || !fits(DynamicTarget(node))) return false;
    if (!node.any_of.empty()) {
      // Every choice that fits leaves its marks.
      const bool fits_any = marks.empty() ? std::ranges::any_of(node.any_of, fits)
                                          : std::ranges::count_if(node.any_of, fits) > 0;
      if (!fits_any) return false;
    }
    if (!node.one_of.empty() && std::ranges::count_if(node.one_of, fits) != 1) return false;
    if (node.negated != nullptr && Fits(node.negated, value)) return false;
    return node.condition == nullptr || fits(fits(node.condition) ? node.then : node.otherwise);
  }

  [[nodiscard]] Node DynamicTarget(const JsonSchemaNode& node) const {
    if (node.dynamic_target == nullptr) return nullptr;
    for (const Node outer : path_) {
      const auto found = outer->resource->dynamic_anchors.find(node.dynamic_anchor);
      if (found != outer->resource->dynamic_anchors.end()) return found->second;
    }
    return node.dynamic_target;
  }

  std::vector<Node> path_;
  std::int64_t steps_ = 0;
  std::optional<Error> failure_;
};

}  // namespace

Result<bool> JsonSchema::Accepts(std::string_view text) const {
  const std::optional<JsonDatum> document = ParseJsonDatum(text);
  if (!document) return false;
  return JsonValidation().Run(*root_, *document);
}

}  // namespace fireline
