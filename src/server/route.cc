#include "server/route.h"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>
#include <utility>

#include "core/from_chars.h"
#include "core/text.h"

namespace fireline::server {
namespace {

bool IsOfKind(const Json& json, Property::Kind kind) {
  using enum Property::Kind;
  if (kind == kInteger && json.is_number_unsigned())
    return std::in_range<std::int64_t>(json.get<std::uint64_t>());
  return kind == kAny || (kind == kString && json.is_string()) ||
         (kind == kInteger && json.is_number_integer()) ||
         (kind == kBoolean && json.is_boolean()) || (kind == kObject && json.is_object()) ||
         (kind == kArray && json.is_array());
}

std::unexpected<Refusal> UnknownName(std::string_view what, const std::string& place,
                                     const std::string& name, const Properties& known) {
  std::vector<std::string_view> names;
  for (const Property& property : known) names.push_back(property.name);
  return Refuse(400, "there is no {} {}{}", what, Quoted(place + name), DidYouMean(name, names));
}

}  // namespace

std::optional<std::string> Call::Text(std::string_view name) const {
  const std::vector<std::string> all = Texts(name);
  return all.empty() ? std::nullopt : std::optional(all.front());
}

std::optional<std::int64_t> Call::Integer(std::string_view name) const {
  return Text(name).and_then(ParseId);
}

std::vector<std::string> Call::Texts(std::string_view name) const {
  std::vector<std::string> texts;
  for (auto [each, end] = request.query.equal_range(name); each != end; ++each)
    texts.push_back(each->second);
  return texts;
}

std::optional<std::string> Call::Header(std::string_view name) const {
  const auto found = request.headers.find(AsciiLower(name));
  return found == request.headers.end() ? std::nullopt : std::optional(found->second);
}

Refusable<void> CheckMembers(const Json& object, const Properties& members, bool allows_unknown,
                             const std::string& place) {
  if (members.empty()) return {};
  if (!object.is_object()) {
    return Refuse(400, "{} must be a JSON object",
                  place.empty() ? "the body" : place.substr(0, place.size() - 1));
  }
  for (const auto& member : object.items()) {
    if (!allows_unknown && !std::ranges::contains(members, member.key(), &Property::name))
      return UnknownName("field", place, member.key(), members);
  }
  for (const Property& property : members) {
    const Json& value = MemberOf(object, property.name);
    const std::string name = place + std::string(property.name);
    if (value.is_null()) {
      if (property.need == Property::Need::kRequired) return Refuse(400, "{} is missing", name);
    } else if (!IsOfKind(value, property.kind)) {
      return Refuse(400, "{} must be a JSON {}", name, NameOf(property.kind));
    } else if (!value.is_array()) {
      FIRELINE_TRY(CheckMembers(value, property.members, allows_unknown, name + '.'));
    } else {
      for (std::size_t i = 0; i < value.size(); ++i) {
        FIRELINE_TRY(CheckMembers(value[i], property.members, allows_unknown,
                                  fmt::format("{}[{}].", name, i)));
      }
    }
  }
  return {};
}

Refusable<void> CheckQuery(const Request& request, const Route& route) {
  for (const auto& [name, value] : request.query) {
    const auto property = std::ranges::find(route.query, name, &Property::name);
    if (property == route.query.end()) {
      if (route.allows_unknown) continue;
      return UnknownName("parameter", "", name, route.query);
    }
    if (property->kind != Property::Kind::kArray && request.query.count(name) > 1)
      return Refuse(400, "{} is given more than once", name);
    if (property->kind == Property::Kind::kInteger && !ParseId(value))
      return Refuse(400, "{} must be a whole number, not {}", name, Quoted(value));
    if (property->kind == Property::Kind::kBoolean && !ParseFlag(value))
      return Refuse(400, "{} must be true or false, not {}", name, Quoted(value));
  }
  for (const Property& property : route.query) {
    if (property.need == Property::Need::kRequired && !request.query.contains(property.name))
      return Refuse(400, "the parameter {} is missing", property.name);
  }
  return {};
}

std::string_view NameOf(Property::Kind kind) {
  static constexpr std::array kNames = {"string", "integer", "boolean", "object", "array", ""};
  return kNames.at(std::to_underlying(kind));
}

std::optional<std::int64_t> ParseId(std::string_view text) {
  const std::optional<std::int64_t> id = NumberFromChars<std::int64_t>(text);
  return id >= 0 ? id : std::nullopt;
}

std::optional<std::int64_t> IntegerIn(const Json& object, std::string_view key) {
  const Json& member = MemberOf(object, key);
  if (!IsOfKind(member, Property::Kind::kInteger)) return std::nullopt;
  return member.get<std::int64_t>();
}

Response JsonResponse(std::string json, int status) {
  if (!json.ends_with('\n')) json += '\n';
  return {.status = status, .body = std::move(json)};
}

}  // namespace fireline::server
