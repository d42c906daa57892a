#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/report.h"
#include "fireline/value.h"

namespace fireline {

// JSON is built as text, since a JSON library's numbers cannot hold a decimal of 38 digits.

/// Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

/// Numbers are exact, but NaN and the infinities are strings. Times are ISO 8601 strings, binary
/// is hexadecimal, and structs and maps are objects.
std::string JsonValue(const Value& value);

/// `{"low": 1.5, "high": null}`, where null is an open end.
std::string JsonRange(const ExpectedRange& range);

/// With an `indent`, each item gets a line of its own, and the closing bracket is that deep.
std::string JsonArray(const std::vector<std::string>& items,
                      std::optional<int> indent = std::nullopt);

/// The same, of what `to_json` makes of each item.
template <class Items, class ToJson>
std::string JsonList(const Items& items, const ToJson& to_json,
                     std::optional<int> indent = std::nullopt) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const auto& item : items) parts.push_back(to_json(item));
  return JsonArray(parts, indent);
}

class JsonObject {
 public:
  JsonObject& Json(std::string_view key, std::string_view json);
  JsonObject& Text(std::string_view key, std::string_view text) {
    return Json(key, JsonString(text));
  }
  /// Left out if it is empty.
  JsonObject& TextIfAny(std::string_view key, std::string_view text) {
    return text.empty() ? *this : Text(key, text);
  }
  JsonObject& ValueIfAny(std::string_view key, const std::optional<Value>& value) {
    return value ? Json(key, JsonValue(*value)) : *this;
  }
  JsonObject& CountIfAny(std::string_view key, std::optional<std::int64_t> count) {
    return count ? Json(key, std::to_string(*count)) : *this;
  }

  [[nodiscard]] std::string ToString(std::optional<int> indent = std::nullopt) const;

 private:
  std::vector<std::string> members_;
};

}  // namespace fireline
