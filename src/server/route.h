#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/json.h"
#include "server/http/message.h"

namespace fireline::server {

// Python writes bare `NaN` and `Infinity` as Deequ does, so one parser serves both.

/// A member of a JSON object, or a parameter of a request.
struct Property {
  enum class Kind { kString, kInteger, kBoolean, kObject, kArray, kAny };
  enum class Need { kOptional, kRequired };  ///< An optional member may also be null.

  std::string_view name;
  Kind kind = Kind::kString;
  std::string_view description;
  Need need = Need::kOptional;
  std::vector<Property> members;  ///< Of an object, or of the objects in an array.
};

using Properties = std::vector<Property>;

/// A request that has passed its route's checks.
struct Call {
  const Request& request;
  std::map<std::string, std::string, std::less<>> path;  ///< What stood for each `{name}`.
  std::string body_text;                                 ///< Without a byte order mark.
  Json body;

  /// A parameter of the query; the first, if it is repeated.
  [[nodiscard]] std::optional<std::string> Text(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> Integer(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> Texts(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> Header(std::string_view name) const;
};

using Reply = Refusable<Response>;

/// Both what the router checks and what the OpenAPI document says, so the two cannot part.
struct Route {
  std::string_view method;
  std::string path;  ///< `/api/v1/tables/{table}`
  std::string_view summary;
  Properties query;
  Properties headers;
  /// The members of the JSON object that it takes. With none listed, any JSON will do.
  std::optional<Properties> body;
  bool allows_unknown = false;  ///< Whether other parameters and members are passed over.
  bool is_public = false;       ///< Whether it answers without a token.
  std::vector<int> statuses = {200};
  std::string_view answer_type = "application/json";
  Properties answer;
  std::function<Reply(const Call&)> handle;
};

using Routes = std::vector<Route>;

/// Checks an object's members. `place` is its path within the body, such as `results[2].`.
Refusable<void> CheckMembers(const Json& object, const Properties& members, bool allows_unknown,
                             const std::string& place = {});
Refusable<void> CheckQuery(const Request& request, const Route& route);

/// As JSON Schema names it; empty for any.
std::string_view NameOf(Property::Kind kind);

std::optional<std::int64_t> ParseId(std::string_view text);
std::optional<std::int64_t> IntegerIn(const Json& object, std::string_view key);

Response JsonResponse(std::string json, int status = 200);

template <class... Args>
std::unexpected<Refusal> Refuse(int status, fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Refusal(status, fmt::format(format, std::forward<Args>(args)...)));
}

}  // namespace fireline::server
