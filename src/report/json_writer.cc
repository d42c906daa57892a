#include "report/json_writer.h"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/calendar.h"

namespace fireline {
namespace {

std::string Enclose(char open, const std::vector<std::string>& items, char close,
                    std::optional<int> indent) {
  if (!indent || items.empty()) return fmt::format("{}{}{}", open, fmt::join(items, ", "), close);
  const std::string margin(*indent, ' ');
  return fmt::format("{0}\n{3}  {1}\n{3}{2}", open, fmt::join(items, ",\n  " + margin), close,
                     margin);
}

std::string JsonNested(const Value& value) {
  const std::vector<Value>& items = value.items();
  if (value.type().id() == TypeId::kArray) return JsonList(items, JsonValue);
  JsonObject object;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string key =
        value.type().id() == TypeId::kMap ? items[i++].ToString() : value.type().children()[i].name;
    object.Json(key, JsonValue(items[i]));
  }
  return object.ToString();
}

}  // namespace

std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string JsonValue(const Value& value) {
  const Type& type = value.type();
  if (value.is_null()) return "null";
  if (type.IsNested()) return JsonNested(value);
  if (type.id() == TypeId::kTimestamp) return JsonString(FormatInstant(value.integer()));
  if (type.id() == TypeId::kDouble && std::isfinite(value.floating())) {
    return nlohmann::json(value.floating()).dump();
  }
  const bool is_bare = type.IsFloating() ? std::isfinite(value.floating())
                                         : type.IsNumeric() || type.id() == TypeId::kBoolean;
  return is_bare ? value.ToString() : JsonString(value.ToString());
}

std::string JsonRange(const ExpectedRange& range) {
  const auto end = [](std::optional<double> number) {
    return JsonValue(number ? Value::Double(*number) : Value());
  };
  return JsonObject().Json("low", end(range.low)).Json("high", end(range.high)).ToString();
}

std::string JsonArray(const std::vector<std::string>& items, std::optional<int> indent) {
  return Enclose('[', items, ']', indent);
}

JsonObject& JsonObject::Json(std::string_view key, std::string_view json) {
  members_.push_back(JsonString(key).append(": ").append(json));
  return *this;
}

std::string JsonObject::ToString(std::optional<int> indent) const {
  return Enclose('{', members_, '}', indent);
}

}  // namespace fireline
