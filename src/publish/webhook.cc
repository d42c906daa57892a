#include "publish/webhook.h"

#include <chrono>

#include "core/environment.h"
#include "core/error.h"
#include "core/secrets.h"
#include "core/text.h"
#include "net/http_client.h"
#include "net/pause.h"
#include "net/url.h"
#include "publish/emit/emitter.h"
#include "report/phrases.h"

namespace fireline::publish {
namespace {

constexpr std::chrono::seconds kWebhookPatience(10);
constexpr int kWebhookAttempts = 3;
constexpr std::int64_t kMostRulesInSlack = 10;

/// Without these, a name could be a link or call a whole channel.
std::string SlackText(std::string_view text) {
  return ReplaceAll(ReplaceAll(ReplaceAll(Printable(text, 300), "&", "&amp;"), "<", "&lt;"), ">",
                    "&gt;");
}

std::string SlackMessage(const Report& report) {
  std::string text = fmt::format("{} {}", StatusLabel(report.status), SlackText(report.source));
  std::int64_t count = 0;
  for (const RuleResult& result : report.results) {
    if (StatusOf(result) >= RunStatus::kFail && ++count <= kMostRulesInSlack)
      text += fmt::format("\n• {}: {}", SlackText(result.name), SlackText(result.message));
  }
  if (count > kMostRulesInSlack) text += fmt::format("\nand {} more", count - kMostRulesInSlack);
  return lineage::Dumped({{"text", text}, {"mrkdwn", false}});
}

}  // namespace

Status CallWebhook(const std::string& url, bool for_slack, const Report& report) {
  Report shown = report;
  shown.source = WithoutCredentials(report.source);
  const std::string body = for_slack ? SlackMessage(shown) : RenderJson(shown);
  const HttpRequest request{.method = HttpMethod::kPost,
                            .url = url,
                            .headers = {{"Content-Type", "application/json"}},
                            .body = body,
                            .time_limit = kWebhookPatience};
  HttpClient client(kWebhookPatience, FromEnvironment("FIRELINE_CA_FILE"));
  const std::optional<Url> parsed = Url::Parse(url);
  if (!parsed) return UsageError("the webhook's URL is malformed");
  for (int attempt = 1;; ++attempt) {
    const Result<HttpResponse> response = client.Send(request, {});
    if (!response) return SourceError("cannot reach the webhook at {}", parsed->Origin());
    if (response->status / 100 == 2) return {};
    if (attempt == kWebhookAttempts || (response->status != 429 && response->status < 500))
      return SourceError("the webhook at {} answered {}", parsed->Origin(), response->status);
    FIRELINE_TRY(Pause(std::chrono::seconds(attempt), {}));
  }
}

}  // namespace fireline::publish
