#include <algorithm>
#include <charconv>
#include <deque>

#include "cells/json_schema.h"
#include "cells/json_schema_keywords.h"
#include "core/error.h"
#include "core/percent_decoding.h"
#include "core/text.h"

// Finds a schema's resources and anchors, and ties its references to them.

namespace fireline {
namespace {

constexpr int kMaxSchemaNesting = 200;

/// As RFC 3986 resolves a reference. Neither has a fragment.
std::string ResolveSchemaUri(std::string_view base, std::string_view reference) {
  if (reference.empty()) return std::string(base);
  if (reference.substr(0, reference.find('/')).contains(':')) return std::string(reference);
  const std::size_t slashes = base.find("//");
  const bool has_host = slashes != std::string_view::npos;
  if (has_host && reference.starts_with("//")) {
    return fmt::format("{}{}", base.substr(0, slashes), reference);
  }
  const std::string_view origin = base.substr(0, has_host ? base.find('/', slashes + 2) : 0);
  const std::string_view path = base.substr(origin.size());
  std::string folder(reference.starts_with('/') ? "" : path.substr(0, path.rfind('/') + 1));
  if (has_host && folder.empty() && !reference.starts_with('/')) folder = "/";
  while (reference.starts_with("./") || reference.starts_with("../")) {
    if (reference[1] == '.' && folder.size() > 1) {
      folder.erase(folder.rfind('/', folder.size() - 2) + 1);
    }
    reference.remove_prefix(reference.find('/') + 1);
  }
  return fmt::format("{}{}{}", origin, folder, reference);
}

/// What comes before a `#`, and after it.
std::pair<std::string_view, std::string_view> SplitAtFragment(std::string_view uri) {
  const std::size_t mark = uri.find('#');
  return {uri.substr(0, mark), mark == std::string_view::npos ? "" : uri.substr(mark + 1)};
}

const JsonDatum* FollowJsonPointer(const JsonDatum* value, std::string_view pointer) {
  while (value != nullptr && !pointer.empty()) {
    const std::string_view step = pointer.substr(1, pointer.find('/', 1) - 1);
    pointer.remove_prefix(step.size() + 1);
    if (value->Is(JsonDatum::Kind::kArray)) {
      std::size_t index = SIZE_MAX;
      const bool is_number = std::from_chars(step.begin(), step.end(), index).ptr == step.end();
      value = is_number && index < value->items.size() ? &value->items[index] : nullptr;
    } else {
      value = value->Find(ReplaceAll(ReplaceAll(step, "~1", "/"), "~0", "~"));
    }
  }
  return value;
}

class JsonSchemaCompiler {
 public:
  explicit JsonSchemaCompiler(JsonDatum document) : document_(std::move(document)) {}

  Result<const JsonSchemaNode*> Run() {
    const JsonSchemaNode* root = FIRELINE_TRY(Read(document_, {}, "#", 0));
    // A reference into an unknown keyword compiles it, which may find more references.
    for (; !references_.empty(); references_.pop_front()) FIRELINE_TRY(Tie(references_.front()));
    return root;
  }

 private:
  using enum JsonSchemaDraft;

  struct Scope {
    std::string base;
    JsonSchemaDraft draft = k2020;
    JsonSchemaNode* resource = nullptr;
  };
  struct Reference {
    JsonSchemaNode* from;
    std::string_view keyword;
    std::string_view target;
    std::string base;
    std::string place;
  };

  static Result<const std::string*> TextOf(const JsonDatum& schema, std::string_view keyword,
                                           const std::string& place) {
    const JsonDatum* value = schema.Find(keyword);
    if (value == nullptr) return nullptr;
    if (value->Is(JsonDatum::Kind::kString)) return &value->text;
    return SchemaErrorAt(fmt::format("{}/{}", place, keyword), "must be a string");
  }

  static Result<JsonSchemaDraft> DraftNamed(std::string_view uri, JsonSchemaDraft otherwise) {
    if (uri.ends_with('#')) uri.remove_suffix(1);
    if (uri == "http://json-schema.org/draft-03/schema") {
      return EvaluationError("the JSON Schema is of draft 3, and the oldest supported is draft 4");
    }
    if (uri == "http://json-schema.org/draft-04/schema") return k4;
    if (uri == "http://json-schema.org/draft-06/schema") return k6;
    if (uri == "http://json-schema.org/draft-07/schema") return k7;
    if (uri == "https://json-schema.org/draft/2019-09/schema") return k2019;
    return uri == "https://json-schema.org/draft/2020-12/schema" ? k2020 : otherwise;
  }

  Result<const JsonSchemaNode*> Read(const JsonDatum& schema, Scope scope, const std::string& place,
                                     int depth) {
    if (const auto known = nodes_.find(&schema); known != nodes_.end()) return &known->second;
    if (depth > kMaxSchemaNesting) {
      return EvaluationError("the JSON Schema nests more than {} levels", kMaxSchemaNesting);
    }
    JsonSchemaNode& node = nodes_[&schema];
    if (const std::string* uri = FIRELINE_TRY(TextOf(schema, "$schema", place))) {
      scope.draft = FIRELINE_TRY(DraftNamed(*uri, scope.draft));
    }
    // In the older drafts a reference hides the keywords beside it.
    const bool is_only_reference = scope.draft < k2019 && schema.Find("$ref") != nullptr;
    FIRELINE_TRY(ReadIdentity(schema, is_only_reference, place, scope, node));

    if (schema.Is(JsonDatum::Kind::kBoolean)) {
      node.is_false = schema.number == 0;
      return &node;
    }
    const SubschemaReader read_subschema = [&](const JsonDatum& inner, const std::string& at) {
      return Read(inner, scope, at, depth + 1);
    };
    const auto hidden = is_only_reference ? std::make_unique<JsonSchemaNode>() : nullptr;
    FIRELINE_TRY(
        ReadSchemaKeywords(schema, scope.draft, place, read_subschema, hidden ? *hidden : node));

    for (const auto& [keyword, applies] : {std::pair("$ref", true),
                                           {"$recursiveRef", scope.draft == k2019},
                                           {"$dynamicRef", scope.draft == k2020}}) {
      if (!applies) continue;
      if (const std::string* target = FIRELINE_TRY(TextOf(schema, keyword, place))) {
        references_.push_back({&node, keyword, *target, scope.base, place + '/' + keyword});
      }
    }
    return &node;
  }

  Status ReadIdentity(const JsonDatum& schema, bool ignores_id, const std::string& place,
                      Scope& scope, JsonSchemaNode& node) {
    const std::string* id = FIRELINE_TRY(TextOf(schema, scope.draft == k4 ? "id" : "$id", place));
    const auto [uri, anchor] =
        SplitAtFragment(id == nullptr || ignores_id ? std::string_view() : *id);
    if (!uri.empty() || scope.resource == nullptr) {
      scope.base = ResolveSchemaUri(scope.base, uri);
      scope.resource = &node;
      resources_.try_emplace(scope.base, &schema, scope);
    }
    node.resource = scope.resource;
    const auto add_anchor = [&](std::string_view name) {
      anchors_.try_emplace(fmt::format("{}#{}", scope.base, name), &node);
    };
    if (!anchor.empty()) add_anchor(anchor);
    if (scope.draft < k2019) return {};

    if (const std::string* name = FIRELINE_TRY(TextOf(schema, "$anchor", place))) add_anchor(*name);
    if (scope.draft == k2019) {
      const JsonDatum* flag = schema.Find("$recursiveAnchor");
      if (flag != nullptr && flag->number != 0 && scope.resource == &node) {
        node.dynamic_anchors[""] = &node;
      }
    } else if (const std::string* name = FIRELINE_TRY(TextOf(schema, "$dynamicAnchor", place))) {
      add_anchor(*name);
      scope.resource->dynamic_anchors[*name] = &node;
    }
    return {};
  }

  Status Tie(const Reference& reference) {
    const auto fault = [&](std::string_view why) {
      return SchemaErrorAt(reference.place,
                           fmt::format("is {}, {}", Quoted(reference.target), why));
    };
    const auto [relative, encoded] = SplitAtFragment(reference.target);
    const std::string uri = ResolveSchemaUri(reference.base, relative);
    const auto resource = resources_.find(uri);
    if (resource == resources_.end()) return fault("but other documents are never fetched");

    const std::string fragment = PercentDecoded(encoded);
    const JsonSchemaNode* target = nullptr;
    if (fragment.empty() || fragment.starts_with('/')) {
      const auto& [root, scope] = resource->second;
      if (const JsonDatum* schema = FollowJsonPointer(root, fragment)) {
        target = FIRELINE_TRY(Read(*schema, scope, std::string(reference.target), 0));
      }
    } else if (const auto anchor = anchors_.find(uri + '#' + fragment); anchor != anchors_.end()) {
      target = anchor->second;
    }
    if (target == nullptr) return fault("which points to nothing");

    if (reference.keyword != "$ref" && target->resource->dynamic_anchors.contains(fragment)) {
      reference.from->dynamic_target = target;
      reference.from->dynamic_anchor = fragment;
    } else {
      reference.from->all_of.push_back(target);
    }
    return {};
  }

  JsonDatum document_;
  std::map<const JsonDatum*, JsonSchemaNode> nodes_;
  std::map<std::string, std::pair<const JsonDatum*, Scope>> resources_;
  std::map<std::string, const JsonSchemaNode*> anchors_;
  std::deque<Reference> references_;
};

}  // namespace

Result<JsonSchema> JsonSchema::Compile(std::string_view json) {
  std::optional<JsonDatum> document = ParseJsonDatum(json);
  if (!document) return EvaluationError("the JSON Schema {} is not JSON", Quoted(json));
  const auto owner = std::make_shared<JsonSchemaCompiler>(*std::move(document));
  JsonSchema schema;
  schema.root_ = {owner, FIRELINE_TRY(owner->Run())};
  return schema;
}

}  // namespace fireline
