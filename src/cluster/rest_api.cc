#include "cluster/rest_api.h"

#include <algorithm>
#include <chrono>

#include "core/error.h"
#include "core/percent_decoding.h"
#include "core/secrets.h"
#include "core/text.h"
#include "net/http_client.h"
#include "net/url.h"

namespace fireline::cluster {
namespace {

constexpr std::chrono::seconds kRestPatience(15);
constexpr int kMostRedirects = 5;

std::string JoinedPath(const std::string& base, std::string_view path) {
  while (path.starts_with('/')) path.remove_prefix(1);
  return path.empty() ? base : base + '/' + ReplaceAll(path, " ", "%20");
}

/// Spark explains in plain text, YARN in JSON, and their proxies in pages of HTML.
std::string ReasonIn(const std::string& body) {
  if (!CheckJson(body))
    return body.contains("</") || body.empty() ? "" : ": " + Printable(TrimBlanks(body), 300);
  const Json json = ParseJson(body);
  const auto reason = TextIn(MemberOf(json, "RemoteException"), "message");
  return ": " + Printable(reason.value_or(body), 300);
}

/// Spark Connect describes a stage by its plan, with the options of any JDBC source in it.
Json WithMaskedStrings(Json json) {
  if (json.is_string()) return MaskSecrets(json.get_ref<const std::string&>());
  if (!json.is_structured()) return json;
  for (Json& part : json) part = WithMaskedStrings(std::move(part));
  return json;
}

}  // namespace

Status CheckRestPath(std::string_view path) {
  // A proxy and the server behind it decode once each.
  if (PercentDecoded(PercentDecoded(path)).contains("..") || path.contains("://"))
    return UsageError("a path may hold neither '..' nor a URL");
  return {};
}

Result<RestApi> RestApi::At(std::string url, const std::string& ca_file) {
  if (!url.contains("://")) url.insert(0, "http://");
  if (!url.starts_with("http") || !Url::Parse(url))
    return UsageError("{} is not an HTTP URL", MaskSecrets(url));
  RestApi api;
  api.base_ = url.substr(0, url.find_last_not_of('/') + 1);
  api.client_ = std::make_shared<HttpClient>(kRestPatience, ca_file);
  return api;
}

RestApi RestApi::Below(std::string_view path) const {
  RestApi api = *this;
  api.base_ = JoinedPath(base_, path);
  return api;
}

Result<Json> RestApi::Get(std::string_view path) const {
  FIRELINE_TRY(CheckRestPath(path));
  std::string url = JoinedPath(base_, path);
  const auto fail = [&](std::string_view cause, bool retryable = false) {
    return std::unexpected(Error{
        ErrorKind::kSource, MaskSecretsOf(base_, fmt::format("GET {} {}", url, cause)), retryable});
  };
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    const Result<HttpResponse> response = client_->Send(
        {.url = url, .headers = {{"Accept", "application/json"}}, .time_limit = kRestPatience}, {});
    if (!response) return fail("failed: " + response.error().message, response.error().retryable);
    if (response->status / 100 == 3 && !response->redirect.empty()) {
      url = response->redirect;
    } else if (response->status != 200) {
      return fail(fmt::format("gave HTTP {}{}", response->status, ReasonIn(response->body)),
                  response->status >= 500);
    } else if (CheckJson(response->body)) {
      return WithMaskedStrings(ParseJson(response->body));
    } else {
      return fail("gave no JSON");
    }
  }
  return fail("is redirected without end");
}

}  // namespace fireline::cluster
