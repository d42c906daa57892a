#include <algorithm>
#include <chrono>
#include <thread>

#include "core/environment.h"
#include "core/error.h"
#include "core/secrets.h"
#include "core/text.h"
#include "net/http_client.h"
#include "publish/emit/emitter.h"

namespace fireline::publish {
namespace {

constexpr std::chrono::seconds kCataloguePatience(10);

/// Posts each message by itself.
class HttpEmitter final : public Emitter {
 public:
  struct Terms {
    std::string url;
    std::string token;
    const char* envelope = nullptr;  ///< The key under which a message goes, if any.
    int retries = 0;
    std::chrono::seconds pause{};
    bool trusts_anyone = false;
  };

  explicit HttpEmitter(Terms terms)
      : terms_(std::move(terms)), client_(kCataloguePatience, FromEnvironment("FIRELINE_CA_FILE")) {
    if (terms_.trusts_anyone) client_.SkipCertificateChecks();
  }

  Undelivered Send(std::span<const Json> messages) override {
    Undelivered left;
    for (std::size_t i = 0; i < messages.size(); ++i) {
      const Result<HttpResponse> response = Post(messages[i]);
      if (response && response->status / 100 == 2) continue;
      left.reason = ReasonOf(response);
      // A refusal of one message says nothing of the next.
      if (response && (response->status == 400 || response->status == 422)) {
        left.messages.push_back(messages[i]);
      } else {
        left.messages.append_range(messages.subspan(i));
        break;
      }
    }
    return left;
  }

 private:
  Result<HttpResponse> Post(const Json& message) {
    if (Printable(terms_.token) != terms_.token)
      return UsageError("the token has a control character");
    const std::string body =
        lineage::Dumped(terms_.envelope ? Json{{terms_.envelope, message}} : message);
    HttpRequest request{
        .method = HttpMethod::kPost,
        .url = terms_.url,
        .headers = {{"Content-Type", "application/json"}, {"Accept", "application/json"}},
        .body = body,
        .time_limit = kCataloguePatience};
    if (terms_.envelope != nullptr)
      request.headers.emplace_back("X-RestLi-Protocol-Version", "2.0.0");
    if (!terms_.token.empty())
      request.headers.emplace_back("Authorization", "Bearer " + terms_.token);
    for (int retried = 0;; ++retried) {
      Result<HttpResponse> response = client_.Send(request, {});
      const bool may_pass = response && (response->status == 429 || response->status == 500 ||
                                         response->status == 503);
      if (!may_pass || retried >= terms_.retries) return response;
      std::this_thread::sleep_for(terms_.pause);
    }
  }

  [[nodiscard]] std::string ReasonOf(const Result<HttpResponse>& response) const {
    const std::string place = WithoutCredentials(terms_.url);
    if (!response) return fmt::format("cannot reach {}: {}", place, response.error().message);
    std::string said =
        lineage::TextAt(lineage::ParsedOrNull(response->body.substr(0, 1 << 16)), "message");
    if (!terms_.token.empty()) said = ReplaceAll(said, terms_.token, "***");
    return fmt::format("{} answered {}{}{}", place, response->status, said.empty() ? "" : ": ",
                       Printable(said, 300));
  }

  Terms terms_;
  HttpClient client_;
};

std::string UrlWithPath(const std::string& base, std::string_view path) {
  return base.substr(0, base.find_last_not_of('/') + 1) + (path.starts_with('/') ? "" : "/") +
         std::string(path);
}

}  // namespace

std::unique_ptr<Emitter> MakeRestEmitter(const Settings& settings) {
  const int pause =
      settings.Count("rest.retry_interval_in_sec", settings.Count("rest.retry_interval", 5));
  return std::make_unique<HttpEmitter>(HttpEmitter::Terms{
      UrlWithPath(settings.Text("rest.server", "http://localhost:8080"),
                  "aspects?action=ingestProposal"),
      settings.Text("rest.token", FromEnvironment("DATAHUB_GMS_TOKEN")), "proposal",
      settings.Count("rest.max_retries", 0), std::chrono::seconds(pause),
      settings.Flag("rest.disable_ssl_verification")});
}

std::unique_ptr<Emitter> MakeOpenLineageEmitter(const Settings& settings) {
  return std::make_unique<HttpEmitter>(HttpEmitter::Terms{
      UrlWithPath(settings.Text("spark.openlineage.transport.url"),
                  settings.Text("spark.openlineage.transport.endpoint", "api/v1/lineage")),
      settings.Text("spark.openlineage.transport.auth.apiKey",
                    FromEnvironment("OPENLINEAGE_API_KEY"))});
}

}  // namespace fireline::publish
