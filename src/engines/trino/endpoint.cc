#include "engines/trino/endpoint.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "core/error.h"
#include "core/percent_decoding.h"
#include "core/text.h"
#include "net/url.h"

namespace fireline::trino {
namespace {

struct UrlParameters {
  std::optional<bool> tls;
  std::string token;
};

std::unexpected<Error> MalformedUrl() {
  return UsageError(
      "a Trino URL is trino://USER[:PASSWORD]@HOST[:PORT][/CATALOG[/SCHEMA]], with any @ : / ? or "
      "# inside a part percent-encoded");
}

std::vector<std::string> SplitAt(std::string_view text, char separator) {
  return text | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
}

Result<UrlParameters> ReadParameters(std::string_view query) {
  UrlParameters parameters;
  for (const std::string& pair : SplitAt(query, '&')) {
    const std::size_t equals = pair.find('=');
    const std::string name = AsciiLower(pair.substr(0, equals));
    const std::string value = equals == pair.npos ? "" : PercentDecoded(pair.substr(equals + 1));
    if (name == "ssl" || name == "use_ssl" || name == "tls") {
      parameters.tls = ParseFlag(value);
      if (!parameters.tls) return UsageError("{} in the Trino URL must be true or false", name);
    } else if (name == "token") {
      parameters.token = value;
    } else {
      return UsageError("a Trino URL takes no parameters but ssl and token");
    }
  }
  return parameters;
}

/// The URL wins. Of the options the password does, as the token may be meant for Spark.
void ChooseSecret(const ConnectionOptions& options, Endpoint& endpoint) {
  if (endpoint.password.empty() && endpoint.token.empty()) {
    endpoint.password = options.password;
    endpoint.token = options.token;
  }
  if (!endpoint.password.empty()) endpoint.token.clear();
}

Status CheckFitForHeaders(const Endpoint& endpoint) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  for (const auto& [name, text] : {std::pair{"user", &endpoint.user},
                                   {"password", &endpoint.password},
                                   {"token", &endpoint.token},
                                   {"catalog", &endpoint.catalog},
                                   {"schema", &endpoint.schema}}) {
    if (std::ranges::any_of(*text, is_control)) {
      return UsageError("the {} for Trino holds a control character", name);
    }
  }
  if (!endpoint.password.empty() && endpoint.user.contains(':')) {
    return UsageError("a Trino user with a password cannot have ':' in its name");
  }
  return {};
}

}  // namespace

Result<Endpoint> ParseEndpoint(const std::string& url, const ConnectionOptions& options) {
  const std::optional<Url> parts = Url::Parse(url);
  if (!parts || url.contains('#')) return MalformedUrl();
  const std::string path = parts->Part(CURLUPART_PATH);
  const std::string query = parts->Part(CURLUPART_QUERY);
  if (path.contains('@') || query.contains('@')) return MalformedUrl();

  std::vector<std::string> names = SplitAt(std::string_view(path).substr(1), '/');
  if (path.ends_with('/') && !names.empty()) names.pop_back();
  if (names.size() > 2 || std::ranges::contains(names, "")) return MalformedUrl();
  names.resize(2);

  const UrlParameters parameters = FIRELINE_TRY(ReadParameters(query));
  std::string port = parts->Part(CURLUPART_PORT);
  const bool tls = parameters.tls.value_or(port == "443" || port == "8443");
  if (port.empty()) port = tls ? "443" : "8080";

  Endpoint endpoint{
      .origin = fmt::format("{}://{}:{}", tls ? "https" : "http",
                            AsciiLower(parts->Part(CURLUPART_HOST)), port),
      .user = PercentDecoded(parts->Part(CURLUPART_USER)),
      .password = PercentDecoded(parts->Part(CURLUPART_PASSWORD)),
      .token = parameters.token,
      .catalog = PercentDecoded(names[0]),
      .schema = PercentDecoded(names[1]),
  };
  ChooseSecret(options, endpoint);
  FIRELINE_TRY(CheckFitForHeaders(endpoint));
  if (endpoint.user.empty() && endpoint.token.empty()) {
    return UsageError("the Trino URL names no user; write trino://USER@HOST:PORT");
  }
  const bool has_secret = !endpoint.password.empty() || !endpoint.token.empty();
  if (has_secret && !tls && !parts->IsLoopback()) {
    return UsageError("a password or token is sent to Trino only over TLS; add ?ssl=true");
  }
  if (!options.ca_file.empty() && !tls) {
    return UsageError("a CA file is given, but the Trino URL does not use TLS; add ?ssl=true");
  }
  return endpoint;
}

}  // namespace fireline::trino
