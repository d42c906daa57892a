#include "agent/service.h"

#include <algorithm>
#include <random>

#include <cpr/util.h>
#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "net/http_client.h"
#include "net/pause.h"
#include "net/url.h"

namespace fireline::agent {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kFirstRetryPause{250};
constexpr milliseconds kLongestRetryPause{30'000};

bool IsSuccess(long status) { return status >= 200 && status < 300; }

bool IsPassingFault(long status) {
  return status >= 500 || status == 408 || status == 425 || status == 429;
}

/// Whether the status is about the request's content, and not about the caller or the way there.
bool IsRejection(long status) {
  return status >= 400 && !IsPassingFault(status) && status != 401 && status != 403 &&
         status != 407;
}

/// So that agents which failed together do not come back together.
milliseconds Jittered(milliseconds pause) {
  std::random_device random;
  return pause + milliseconds(random() % ((pause.count() / 2) + 1));
}

std::string QueryStringOf(const ConfigRequest& request) {
  std::vector<std::pair<std::string, std::string>> parameters;
  if (request.name.IsWhole()) {
    parameters = {{"catalog_name", request.name.catalog},
                  {"schema_name", request.name.schema},
                  {"table_name", request.name.table}};
  }
  if (request.table_id) parameters.emplace_back("table_id", std::to_string(*request.table_id));
  if (request.suite_id) parameters.emplace_back("test_suite_id", std::to_string(*request.suite_id));
  parameters.append_range(request.more);
  const auto encoded = [](const std::string& text) {
    return ReplaceAll(cpr::util::urlEncode(text), "%20", "+");
  };
  std::vector<std::string> pairs;
  pairs.reserve(parameters.size());
  for (const auto& [name, value] : parameters)
    pairs.push_back(encoded(name) + '=' + encoded(value));
  return fmt::to_string(fmt::join(pairs, "&"));
}

}  // namespace

Result<Service> Service::At(ServiceOptions options) {
  const std::optional<Url> url = Url::Parse(options.url);
  const std::string scheme = url ? url->Part(CURLUPART_SCHEME) : "";
  if ((scheme != "http" && scheme != "https") ||
      options.url.find_first_of("?#@") != std::string::npos) {
    return UsageError(
        "the service's URL must be http[s]://HOST[:PORT][/PATH], with no user, password or query");
  }
  if (std::ranges::any_of(options.token, [](unsigned char c) { return c < ' ' || c == 0x7F; }))
    return UsageError("the service's token holds a control character");
  options.url.erase(options.url.find_last_not_of('/') + 1);
  return Service(std::move(options));
}

Result<std::string> Service::FetchConfig(const ConfigRequest& request) const {
  Result<HttpResponse> response = Call({.url = url() + "/config?" + QueryStringOf(request)});
  if (response && IsSuccess(response->status)) return std::move(response->body);
  Error error =
      response ? Error{ErrorKind::kSource, Complaint(*response), IsPassingFault(response->status)}
               : response.error();
  error.message = fmt::format("no config from {}: {}", url(), error.message);
  return std::unexpected(error);
}

SaveOutcome Service::Save(const Submission& submission) const {
  using enum SaveOutcome::Kind;
  const Result<HttpResponse> response = Call(
      {.method = HttpMethod::kPost,
       .url = url() + "/save-results",
       .headers = {{"Idempotency-Key", submission.key}, {"Fireline-Run-Time", submission.run_time}},
       .body = submission.body,
       .repeatable = false});
  if (!response) return {kUnavailable, response.error().message};
  if (IsSuccess(response->status)) {
    if (response->body.empty() || CheckJson(response->body)) return {kSaved};
    // A gateway's login page is no receipt.
    return {kUnavailable, "the reply is not JSON"};
  }
  if (IsRejection(response->status)) return {kRejected, Complaint(*response)};
  return {response->status == 500 || response->status == 403 ? kFailed : kUnavailable,
          Complaint(*response)};
}

Result<HttpResponse> Service::Call(HttpRequest request) const {
  request.time_limit = options_.time_limit;
  request.headers.emplace_back("Accept", "application/json, text/plain, */*");
  request.headers.emplace_back("Content-Type", "application/json; charset=UTF-8");
  if (!options_.token.empty())
    request.headers.emplace_back("Authorization", "Bearer " + options_.token);
  HttpClient client(options_.time_limit, options_.ca_file);
  milliseconds pause = kFirstRetryPause;
  for (int retries = 0;; ++retries) {
    Result<HttpResponse> response = client.Send(request, stop());
    const bool may_pass = response ? IsPassingFault(response->status) : response.error().retryable;
    const milliseconds asked = response ? response->retry_after : milliseconds{};
    if (!may_pass || retries >= options_.retries || asked > kLongestRetryPause) return response;
    FIRELINE_TRY(Pause(std::max(Jittered(pause), asked), stop()));
    pause = std::min(2 * pause, kLongestRetryPause);
  }
}

std::string Service::Complaint(const HttpResponse& response) const {
  constexpr std::size_t kLongestComplaint = 300;
  std::string said = response.body;
  if (CheckJson(said)) {
    const Json json = ParseJson(said);
    for (const char* key : {"detail", "message", "error"}) said = TextIn(json, key).value_or(said);
  }
  if (!options_.token.empty()) said = ReplaceAll(said, options_.token, "***");
  said = Printable(TrimBlanks(said), kLongestComplaint);
  return fmt::format("HTTP {}{}{}", response.status, said.empty() ? "" : ": ", said);
}

}  // namespace fireline::agent
