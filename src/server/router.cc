#include "server/router.h"

#include <chrono>
#include <exception>
#include <ranges>

#include <fmt/ranges.h>

#include "core/percent_decoding.h"
#include "core/text.h"
#include "core/utf8.h"
#include "report/json_writer.h"
#include "server/access.h"

namespace fireline::server {
namespace {

using PathValues = decltype(Call::path);

std::optional<PathValues> MatchPath(std::string_view pattern, std::string_view path) {
  if (std::ranges::count(pattern, '/') != std::ranges::count(path, '/')) return std::nullopt;
  PathValues values;
  for (const auto [wanted_part, given_part] :
       std::views::zip(std::views::split(pattern, '/'), std::views::split(path, '/'))) {
    const std::string_view wanted(wanted_part);
    const std::string given = PercentDecoded(std::string_view(given_part));
    if (wanted.starts_with('{') && !given.empty()) {
      values.emplace(wanted.substr(1, wanted.size() - 2), given);
    } else if (wanted != given) {
      return std::nullopt;
    }
  }
  return values;
}

struct Match {
  const Route* route = nullptr;
  PathValues values;
  std::vector<std::string_view> methods;  ///< All that the path has.
};

Match FindRoute(const Routes& routes, const Request& request) {
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  Match match;
  for (const Route& route : routes) {
    std::optional<PathValues> values = MatchPath(route.path, request.path);
    if (!values) continue;
    match.methods.push_back(route.method);
    if (route.method != method) continue;
    match.route = &route;
    match.values = *std::move(values);
  }
  return match;
}

Refusable<void> TakeBody(const Route& route, Call& call) {
  std::string text = FIRELINE_TRY(call.request.read_body());
  text.erase(0, text.size() - WithoutByteOrderMark(text).size());
  if (TrimBlanks(text).empty()) return Refuse(400, "the body is empty, and must be JSON");
  if (ValidUtf8Prefix(text) < text.size() || text.contains('\0'))
    return Refuse(400, "the body must be JSON in UTF-8");
  if (const Status checked = CheckJson(text); !checked)
    return Refuse(400, "the body cannot be read: {}", checked.error().message);
  call.body = ParseJson(text);
  call.body_text = std::move(text);
  return CheckMembers(call.body, *route.body, route.allows_unknown);
}

Reply Dispatch(const Request& request, const Match& match, const std::string& token) try {
  if (match.route == nullptr || !match.route->is_public) FIRELINE_TRY(Admit(request, token));
  if (match.methods.empty())
    return Refuse(404, "there is no route {}; /openapi.json lists them", Quoted(request.path));
  if (match.route == nullptr)
    return Refuse(405, "this route takes {}, not {}", fmt::join(match.methods, ", "),
                  request.method);
  FIRELINE_TRY(CheckQuery(request, *match.route));
  Call call{request, match.values};
  if (match.route->body) FIRELINE_TRY(TakeBody(*match.route, call));
  return match.route->handle(call);
} catch (const std::exception& error) {
  return Refuse(500, "internal error: {}", error.what());
}

Response ResponseOf(const Refusal& refusal) {
  const bool is_passing = refusal.status == 502 || refusal.status == 503;
  Response response = JsonResponse(JsonObject()
                                       .Text("error", refusal.reason)
                                       .ValueIfAny("retryable", Value::Boolean(is_passing))
                                       .ToString(),
                                   refusal.status);
  if (refusal.status == 401) {
    response.headers = {{"WWW-Authenticate", "Bearer"},
                        {"WWW-Authenticate", "Basic realm=\"fireline\""}};
  }
  return response;
}

}  // namespace

Response Router::Answer(const Request& request) {
  const auto start = std::chrono::steady_clock::now();
  const Match match = FindRoute(routes_, request);
  Reply reply = Dispatch(request, match, token_);
  if (!reply) {
    log_(fmt::format("{} {}: {} {}", request.method, Printable(request.path, 200),
                     reply.error().status, Printable(reply.error().reason)));
  }
  Response response = reply ? *std::move(reply) : ResponseOf(reply.error());
  if (response.status == 405)
    response.headers.emplace_back("Allow", fmt::format("{}", fmt::join(match.methods, ", ")));
  response.headers.emplace_back("X-Content-Type-Options", "nosniff");
  response.headers.emplace_back("Cache-Control", "no-store");
  // A client's own words would make a series of each.
  traffic_.Count(
      match.route ? fmt::format("{} {}", match.route->method, match.route->path) : "none",
      response.status, std::chrono::steady_clock::now() - start);
  return response;
}

Response Router::AnswerUnreadable(const Refusal& refusal) {
  log_(fmt::format("{} {}", refusal.status, refusal.reason));
  traffic_.Count("none", refusal.status, {});
  return ResponseOf(refusal);
}

}  // namespace fireline::server
