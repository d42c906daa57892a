#include "engines/trino/coordinator.h"

#include <algorithm>
#include <thread>

#include <arrow/util/base64.h>

#include "core/error.h"
#include "core/text.h"
#include "net/pause.h"
#include "net/url.h"

namespace fireline::trino {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr int kLeastAttempts = 3;
constexpr milliseconds kFirstPause = 50ms;
constexpr milliseconds kLongestPause = 2s;
constexpr milliseconds kLongestRetryAfter = 60s;
/// For each attempt. All of them must fit in the time that a stopped program has to end.
constexpr milliseconds kCancelTimeLimit = 4s;

/// The server did nothing with the request, and asks for it later.
bool IsBusy(long status) { return status == 429 || status == 503; }
/// The request may or may not have got past a gateway.
bool IsGatewayFault(long status) { return status == 502 || status == 504; }

std::string Credentials(const Endpoint& endpoint) {
  if (endpoint.password.empty()) return endpoint.token;
  return arrow::util::base64_encode(endpoint.user + ':' + endpoint.password);
}

}  // namespace

struct Coordinator::Attempt {
  Result<Page> page;
  bool declined = false;  ///< Whether the request is known to have had no effect.
  milliseconds retry_after{};
};

Coordinator::Coordinator(Endpoint endpoint, const ConnectionOptions& options, std::stop_token stop)
    : endpoint_(std::move(endpoint)),
      credentials_(Credentials(endpoint_)),
      connect_timeout_(
          std::chrono::ceil<milliseconds>(std::chrono::microseconds(options.connect_timeout))),
      stop_(std::move(stop)),
      http_(connect_timeout_, options.ca_file),
      state_(endpoint_.catalog, endpoint_.schema) {}

Status Coordinator::Greet() {
  const Result<HttpResponse> response =
      http_.Send({.url = endpoint_.origin + "/v1/info", .time_limit = connect_timeout_}, stop_);
  if (response) return {};
  Error error = response.error();
  if (error.kind == ErrorKind::kSource) {
    error.message = fmt::format("cannot reach Trino at {}: {}", endpoint_.origin, error.message);
  }
  return std::unexpected(error);
}

Result<Page> Coordinator::Submit(const std::string& sql, bool read_only) {
  HttpRequest request =
      FIRELINE_TRY(MakeRequest(HttpMethod::kPost, endpoint_.origin + "/v1/statement"));
  state_.AddTo(request.headers);
  request.headers.emplace_back("Content-Type", "text/plain; charset=utf-8");
  request.body = sql;
  request.repeatable = read_only;
  return FetchPage(request);
}

Result<Page> Coordinator::Follow(const std::string& next_uri) {
  return FetchPage(FIRELINE_TRY(MakeRequest(HttpMethod::kGet, next_uri)));
}

void Coordinator::Cancel(const std::string& next_uri) {
  Result<HttpRequest> request = MakeRequest(HttpMethod::kDelete, next_uri);
  if (!request) return;
  request->time_limit = kCancelTimeLimit;
  for (int attempt = 0; attempt < kLeastAttempts; ++attempt) {
    std::this_thread::sleep_for(attempt * kFirstPause);
    const Result<HttpResponse> response = http_.Send(*request, {});
    if (response && !IsBusy(response->status) && !IsGatewayFault(response->status)) return;
  }
}

Result<HttpRequest> Coordinator::MakeRequest(HttpMethod method, const std::string& url) const {
  const std::optional<Url> parts = Url::Parse(url);
  if (!parts) return SourceError("Trino at {} sent a link that is no URL", endpoint_.origin);
  const std::string origin = parts->Origin();
  if (endpoint_.origin.starts_with("https:") && !origin.starts_with("https:")) {
    return SourceError(
        "Trino at {} offers the result without TLS, at {}; behind a proxy it needs "
        "http-server.process-forwarded=true",
        endpoint_.origin, Printable(origin));
  }
  HttpRequest request{.method = method, .url = url};
  // A gateway may hand the query to another server. The link alone entitles us to its result.
  if (origin != endpoint_.origin) return request;
  if (!endpoint_.user.empty()) request.headers.emplace_back("X-Trino-User", endpoint_.user);
  if (!credentials_.empty()) {
    const char* scheme = endpoint_.password.empty() ? "Bearer " : "Basic ";
    request.headers.emplace_back("Authorization", scheme + credentials_);
  }
  return request;
}

Result<Page> Coordinator::FetchPage(const HttpRequest& request) {
  const auto give_up_at = std::chrono::steady_clock::now() + connect_timeout_;
  milliseconds pause = kFirstPause;
  for (int attempts = 1;; ++attempts) {
    Attempt attempt = TryOnce(request);
    if (attempt.page || !attempt.page.error().retryable) return attempt.page;
    Error& error = attempt.page.error();
    if (!request.repeatable && !attempt.declined) {
      return SourceError("{}; the statement may have run, so it was not sent again", error.message);
    }
    const milliseconds wait = std::max(pause, attempt.retry_after);
    const bool late = std::chrono::steady_clock::now() + wait > give_up_at;
    if ((late && attempts >= kLeastAttempts) || wait > kLongestRetryAfter) {
      error.message += fmt::format("; gave up after {}", Counted(attempts, "attempt"));
      return attempt.page;
    }
    FIRELINE_TRY(Pause(wait, stop_));
    pause = std::min(2 * pause, kLongestPause);
  }
}

Coordinator::Attempt Coordinator::TryOnce(const HttpRequest& request) {
  Result<HttpResponse> response = http_.Send(request, stop_);
  if (!response) {
    Error& error = response.error();
    if (error.kind == ErrorKind::kSource) {
      error.message = fmt::format("lost Trino at {}: {}", endpoint_.origin, error.message);
    }
    return {std::unexpected(error)};
  }
  if (response->status != 200) {
    return {std::unexpected(Rejection(*response)), IsBusy(response->status), response->retry_after};
  }
  // The whole page is parsed before a row of it is used, so asking again repeats no row.
  Page page;
  if (parser_.parse(response->body).get(page) != simdjson::SUCCESS || !page["id"].is_string()) {
    const std::string message =
        fmt::format("the answer from {} is empty, cut short or not Trino's", endpoint_.origin);
    return {std::unexpected(Error{ErrorKind::kSource, message, true})};
  }
  state_.Update(response->headers);
  return {page};
}

Error Coordinator::Rejection(const HttpResponse& response) const {
  const bool denied = response.status == 401 || response.status == 403;
  std::string message =
      fmt::format("Trino at {} {} (HTTP {})", endpoint_.origin,
                  denied ? "denied access" : "refused a request", response.status);
  std::string reason(TrimBlanks(response.body));
  // A proxy's error page may quote the request.
  for (const std::string& secret : {credentials_, endpoint_.password}) {
    if (!secret.empty()) reason = ReplaceAll(reason, secret, "***");
  }
  if (!reason.empty() && !reason.starts_with('<')) message += ": " + Printable(reason, 200);
  return {ErrorKind::kSource, message, IsBusy(response.status) || IsGatewayFault(response.status)};
}

}  // namespace fireline::trino
