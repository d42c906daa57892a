#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fireline/error.h"

namespace fireline::spark {

/// What an `sc://` URL says.
struct Endpoint {
  std::string address;    ///< `host:port`, with an IPv6 host in brackets. Holds no secret.
  bool loopback = false;  ///< Whether the host is this machine, going by its name alone.
  bool tls = false;       ///< Asked for, or forced by a token that would leave this machine.
  std::string token;
  std::string user_id;
  std::string user_agent;
  std::string session_id;  ///< Empty unless the URL names a session.
  std::vector<std::pair<std::string, std::string>> headers;  ///< Every other parameter.

  /// The text without the token and the headers' values, which a server may echo.
  [[nodiscard]] std::string Redact(std::string text) const;
};

/// Reads `sc://HOST[:PORT][/;K=V;…]`, with `token` for a URL that has none. No error repeats any
/// part of the URL, since a mistyped one may have its secret anywhere.
Result<Endpoint> ParseEndpoint(std::string_view url, std::string_view token);

}  // namespace fireline::spark
