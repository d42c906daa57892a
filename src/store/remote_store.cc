#include "store/remote_store.h"

#include <algorithm>
#include <chrono>
#include <limits>

#include "core/error.h"
#include "core/text.h"
#include "net/http_client.h"
#include "net/pause.h"
#include "net/url.h"
#include "store/store_wire.h"

namespace fireline {
namespace {

constexpr int kStoreAttempts = 4;
constexpr std::chrono::milliseconds kFirstStorePause{500};

class RemoteStore final : public RunStore {
 public:
  RemoteStore(std::string url, const ConnectionOptions& connection, std::stop_token stop)
      : url_(std::move(url)),
        token_(connection.token),
        stop_(std::move(stop)),
        http_(std::chrono::milliseconds(connection.connect_timeout / 1000), connection.ca_file) {}

  Result<SavedRun> Save(const RunKey& key, const Report& report,
                        const std::vector<StoredColumn>& columns) override {
    FIRELINE_TRY(CheckRunKey(key));
    return Call<SavedRun>("save", {{"key", key}, {"report", report}, {"columns", columns}});
  }
  Status SetExcluded(std::span<const std::int64_t> runs, bool excluded) override {
    const std::vector<std::int64_t> ids(runs.begin(), runs.end());
    FIRELINE_TRY(Call<bool>("set-excluded", {{"runs", ids}, {"excluded", excluded}}));
    return {};
  }
  Result<std::vector<RunSummary>> Remove(const RunFilter& filter) override {
    // A second try would not list what the first had removed.
    return Call<std::vector<RunSummary>>("remove", {{"filter", filter}}, 1);
  }
  Result<std::vector<std::string>> Datasets() override {
    return Call<std::vector<std::string>>("datasets", nlohmann::json::object());
  }
  Result<std::vector<RunSummary>> List(const RunFilter& filter) override {
    return Call<std::vector<RunSummary>>("list", {{"filter", filter}});
  }
  Result<StoredRun> Load(std::int64_t run) override {
    return Call<StoredRun>("load", {{"run", run}});
  }
  Result<std::vector<Metric>> Metrics(const RunFilter& filter) override {
    return Call<std::vector<Metric>>("metrics", {{"filter", filter}});
  }
  Result<std::vector<MetricPoint>> Series(const Metric& metric, const RunFilter& filter) override {
    return Call<std::vector<MetricPoint>>("series", {{"metric", metric}, {"filter", filter}});
  }
  Status SaveLineage(std::span<const StoredWrite> writes) override {
    FIRELINE_TRY(Call<bool>("save-lineage", {{"writes", std::vector(std::from_range, writes)}}));
    return {};
  }
  Result<std::vector<StoredWrite>> Lineage(std::optional<std::int64_t> at) override {
    return Call<std::vector<StoredWrite>>(
        "lineage", {{"at", at.value_or(std::numeric_limits<std::int64_t>::max())}});
  }

 private:
  template <class Answer>
  Result<Answer> Call(std::string_view name, const nlohmann::json& arguments,
                      int attempts = kStoreAttempts) {
    const std::string body = WireText(arguments);
    HttpRequest request{.method = HttpMethod::kPost,
                        .url = fmt::format("{}{}{}", url_, kStoreCallsPath, name),
                        .headers = {{"Content-Type", "application/json"}},
                        .body = body,
                        .repeatable = attempts > 1};
    if (!token_.empty()) request.headers.emplace_back("Authorization", "Bearer " + token_);
    Result<std::string> answer = Exchange(request);
    for (int tried = 1; tried < attempts && !answer && answer.error().retryable; ++tried) {
      FIRELINE_TRY(Pause(kFirstStorePause * (1 << (tried - 1)), stop_));
      answer = Exchange(request);
    }
    if (!answer) return std::unexpected(answer.error());
    try {
      return nlohmann::json::parse(*answer).at("data").get<Answer>();
    } catch (const std::exception&) {
      return SourceError("the store {} does not answer as a Fireline server does", url_);
    }
  }

  Result<std::string> Exchange(const HttpRequest& request) {
    Result<HttpResponse> response = http_.Send(request, stop_);
    if (!response) {
      response.error().message.insert(0, fmt::format("cannot reach the store {}: ", url_));
      return std::unexpected(response.error());
    }
    const long status = response->status;
    if (status == 200) return std::move(response->body);
    const auto body = nlohmann::json::parse(response->body, nullptr, false);
    const std::string reason = body.contains("error") && body["error"].is_string()
                                   ? Printable(body["error"].get<std::string>(), 500)
                                   : "it may not be a Fireline server";
    // The store itself refused, in the words that it has for a file.
    if (status == 422) return UsageError("{}", reason);
    const char* advice = status == 401 ? "; set FIRELINE_SERVER_TOKEN" : "";
    return std::unexpected(
        Error{ErrorKind::kSource,
              fmt::format("the store {} answered {}: {}{}", url_, status, reason, advice),
              status == 429 || (status >= 502 && status <= 504)});
  }

  std::string url_;
  std::string token_;
  std::stop_token stop_;
  HttpClient http_;
};

}  // namespace

Result<std::unique_ptr<RunStore>> OpenRemoteStore(const std::string& url,
                                                  const ConnectionOptions& connection,
                                                  const std::stop_token& stop) {
  // Not quoted, since it may hold a secret.
  if (url.find_first_of("@?#") != std::string::npos) {
    return UsageError(
        "the store's URL takes no user, password or query; set FIRELINE_SERVER_TOKEN for a token");
  }
  if (!Url::Parse(url)) return UsageError("the store's URL is malformed");
  if (!std::ranges::all_of(connection.token, [](char c) { return c > ' ' && c <= '~'; }))
    return UsageError("the store's token must be printable ASCII without spaces");
  return std::make_unique<RemoteStore>(url.substr(0, url.find_last_not_of('/') + 1), connection,
                                       stop);
}

}  // namespace fireline
