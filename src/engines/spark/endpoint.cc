#include "engines/spark/endpoint.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <optional>
#include <ranges>

#include "core/error.h"
#include "core/from_chars.h"
#include "core/percent_decoding.h"
#include "core/text.h"

namespace fireline::spark {
namespace {

constexpr std::string_view kScheme = "sc://";
constexpr std::uint16_t kDefaultPort = 15002;
/// A header's value shorter than this is no secret, and hiding it would garble messages.
constexpr std::size_t kShortestSecret = 8;

std::unexpected<Error> BadUrl(std::string_view fault) {
  return UsageError("the Spark URL {}; its form is sc://HOST:PORT/;KEY=VALUE;KEY=VALUE", fault);
}

/// What gRPC allows in a header's name, which is also all that a host's name needs.
bool IsPlainName(std::string_view lower) {
  return !lower.empty() && std::ranges::all_of(lower, [](char c) {
    return IsDigit(c) || (c >= 'a' && c <= 'z') || c == '-' || c == '_' || c == '.';
  });
}

bool FitsInHeader(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

bool IsUuid(std::string_view text) {
  return std::ranges::equal(
      text, std::string_view("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"),
      [](unsigned char c, char form) { return form == '-' ? c == '-' : std::isxdigit(c) != 0; });
}

Status ReadAuthority(std::string_view authority, Endpoint& endpoint) {
  const bool bracketed = authority.starts_with('[');
  const std::size_t colon = authority.find(':', bracketed ? authority.find(']') : 0);
  const std::string host = AsciiLower(authority.substr(0, colon));
  if (bracketed) {
    in6_addr address{};
    if (!host.ends_with(']') ||
        inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &address) != 1) {
      return BadUrl("has no IPv6 address between its brackets");
    }
    endpoint.loopback = IN6_IS_ADDR_LOOPBACK(&address);
  } else {
    if (!IsPlainName(host)) return BadUrl("has no valid host");
    in_addr address{};
    endpoint.loopback = host == "localhost" || (host.starts_with("127.") &&
                                                inet_pton(AF_INET, host.c_str(), &address) == 1);
  }
  std::optional<std::uint16_t> port = kDefaultPort;
  if (colon != std::string_view::npos && colon + 1 < authority.size()) {
    port = NumberFromChars<std::uint16_t>(authority.substr(colon + 1));
  }
  if (port.value_or(0) == 0) return BadUrl("has no port from 1 to 65535 after its host");
  endpoint.address = fmt::format("{}:{}", host, *port);
  return {};
}

Status ReadParameter(std::string_view parameter, int position, Endpoint& endpoint) {
  const auto bad = [&](std::string_view fault) {
    return UsageError("parameter {} of the Spark URL {}", position, fault);
  };
  const std::size_t equals = parameter.find('=');
  const std::string key = AsciiLower(parameter.substr(0, equals));
  if (equals == std::string_view::npos || !IsPlainName(key)) return bad("is not KEY=VALUE");
  std::string value = PercentDecoded(parameter.substr(equals + 1));
  if (key == "token") {
    endpoint.token = std::move(value);
  } else if (key == "use_ssl") {
    // A misspelt `true` must not mean clear text.
    const std::optional<bool> flag = ParseFlag(value);
    if (!flag) return bad("sets use_ssl to neither true nor false");
    endpoint.tls = *flag;
  } else if (key == "session_id") {
    if (!IsUuid(value)) return bad("sets session_id to something other than a UUID");
    endpoint.session_id = std::move(value);
  } else if (key == "user_id" || key == "user_agent") {
    if (ValidUtf8Prefix(value) != value.size()) return bad("is not UTF-8");
    (key == "user_id" ? endpoint.user_id : endpoint.user_agent) = std::move(value);
  } else {
    if (!FitsInHeader(value)) return bad("becomes a header, so it must be printable ASCII");
    std::erase_if(endpoint.headers, [&](const auto& header) { return header.first == key; });
    endpoint.headers.emplace_back(key, std::move(value));
  }
  return {};
}

}  // namespace

std::string Endpoint::Redact(std::string text) const {
  if (!token.empty()) text = ReplaceAll(text, token, "***");
  for (const std::string& value : headers | std::views::values) {
    if (value.size() >= kShortestSecret) text = ReplaceAll(text, value, "***");
  }
  return text;
}

Result<Endpoint> ParseEndpoint(std::string_view url, std::string_view token) {
  if (!url.starts_with(kScheme)) return BadUrl("has another scheme");
  url.remove_prefix(kScheme.size());
  const std::string_view authority = url.substr(0, url.find_first_of("/;"));
  std::string_view parameters = url.substr(authority.size());
  if (parameters.starts_with('/')) parameters.remove_prefix(1);
  if (!parameters.empty() && !parameters.starts_with(';')) return BadUrl("cannot have a path");

  Endpoint endpoint;
  FIRELINE_TRY(ReadAuthority(authority, endpoint));
  int position = 0;
  for (const auto parameter : std::views::split(parameters, ';')) {
    if (parameter.empty()) continue;
    FIRELINE_TRY(ReadParameter(std::string_view(parameter), ++position, endpoint));
  }
  if (endpoint.token.empty()) endpoint.token = token;
  if (!FitsInHeader(endpoint.token)) return UsageError("Spark's token must be printable ASCII");
  if (!endpoint.token.empty() && !endpoint.loopback) endpoint.tls = true;
  return endpoint;
}

}  // namespace fireline::spark
