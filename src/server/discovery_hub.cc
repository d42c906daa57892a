#include "server/discovery_hub.h"

#include <algorithm>

#include <cpr/util.h>

#include "core/text.h"
#include "net/http_client.h"
#include "net/url.h"
#include "server/route.h"

namespace fireline::server {
namespace {

/// An agent gives up on its own request after 30 s.
constexpr std::chrono::seconds kHubTimeLimit{10};

std::int64_t IdOrZero(const Json& ids, std::string_view key) {
  return std::max<std::int64_t>(
      0,
      IntegerIn(ids, key).or_else([&] { return TextIn(ids, key).and_then(ParseId); }).value_or(0));
}

}  // namespace

Status DiscoveryHub::CheckSettings() const {
  const std::optional<Url> parsed = Url::Parse(url);
  if (!parsed || !(url.starts_with("http://") || url.starts_with("https://")) ||
      url.find_first_of("@?#") != std::string::npos)
    return UsageError("the Discovery Hub needs an http or https URL without a password or a query");
  if (!std::ranges::all_of(connection.token, [](char c) { return c > ' ' && c <= '~'; }))
    return UsageError("the Discovery Hub's token must be printable ASCII without spaces");
  return {};
}

Refusable<TableIds> DiscoveryHub::Lookup(const TableName& name) const {
  using cpr::util::urlEncode;
  HttpRequest request{
      .url = fmt::format("{}/ds/table/lookup/?catalog_name={}&schema_name={}&table_name={}",
                         url.substr(0, url.find_last_not_of('/') + 1), urlEncode(name.catalog),
                         urlEncode(name.schema), urlEncode(name.table)),
      .headers = {{"Accept", "application/json"}},
      .time_limit = kHubTimeLimit};
  if (!connection.token.empty())
    request.headers.emplace_back("Authorization", "Bearer " + connection.token);
  const Result<HttpResponse> response =
      HttpClient(kHubTimeLimit, connection.ca_file).Send(request, {});
  if (!response) return Refuse(502, "cannot reach the Discovery Hub: {}", response.error().message);
  if (response->status == 404)
    return Refuse(404, "the Discovery Hub has no table {}", Quoted(name.ToString()));
  if (response->status != 200)
    return Refuse(502, "the Discovery Hub answered {}", response->status);

  const Json answer = CheckJson(response->body) ? ParseJson(response->body) : Json();
  const Json& found = answer.contains("data") ? answer["data"] : answer;
  const TableIds ids{IdOrZero(found, "table_id"), IdOrZero(found, "schema_id"),
                     IdOrZero(found, "catalog_id")};
  if (ids.table == 0 || ids.schema == 0 || ids.catalog == 0)
    return Refuse(502, "the Discovery Hub's answer lacks table_id, schema_id or catalog_id");
  return ids;
}

}  // namespace fireline::server
