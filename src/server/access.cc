#include "server/access.h"

#include <algorithm>

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "core/text.h"
#include "net/url.h"
#include "server/route.h"

namespace fireline::server {
namespace {

std::string HeaderOrEmpty(const Request& request, std::string_view name) {
  const auto found = request.headers.find(name);
  return found == request.headers.end() ? "" : found->second;
}

std::string BasicPassword(std::string_view base64) {
  std::string pair(base64.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(pair.data()),
                                   reinterpret_cast<const unsigned char*>(base64.data()),
                                   static_cast<int>(base64.size()));
  // The padding is decoded as zeros.
  pair.resize(size < 0 ? 0 : std::min<std::size_t>(size, pair.find('\0')));
  return pair.contains(':') ? pair.substr(pair.find(':') + 1) : "";
}

std::string OfferedToken(std::string_view authorization) {
  const std::string_view scheme = authorization.substr(0, authorization.find(' '));
  const std::string_view credentials = TrimBlanks(authorization.substr(scheme.size()));
  if (EqualsIgnoreCase(scheme, "Bearer")) return std::string(credentials);
  return EqualsIgnoreCase(scheme, "Basic") ? BasicPassword(credentials) : "";
}

bool IsLoopbackAuthority(const std::string& authority) {
  const std::optional<Url> url = Url::Parse("http://" + authority);
  return url && url->IsLoopback() && authority.find_first_of("@/?#") == std::string::npos;
}

}  // namespace

bool IsLoopbackHost(const std::string& host) {
  return IsLoopbackAuthority(host.contains(':') ? '[' + host + ']' : host);
}

Status CheckToken(const std::string& token) {
  // The HTTP library takes `%41` in a header for `A`.
  if (std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~' && c != '%'; })) return {};
  return UsageError("the token must be printable ASCII without spaces or '%'");
}

Refusable<void> Admit(const Request& request, const std::string& token) {
  const std::string host = HeaderOrEmpty(request, "host");
  const std::string origin = HeaderOrEmpty(request, "origin");
  if (!origin.empty() && !EqualsIgnoreCase(origin, "http://" + host) &&
      !EqualsIgnoreCase(origin, "https://" + host))
    return Refuse(403, "pages of the origin {} may not use this server", Quoted(origin));
  if (token.empty()) {
    if (IsLoopbackAuthority(host)) return {};
    return Refuse(403, "a server without a token answers only to a loopback host, not to {}",
                  Quoted(host));
  }
  const std::string offered = OfferedToken(HeaderOrEmpty(request, "authorization"));
  if (offered.empty()) return Refuse(401, "a token is needed, as a bearer or as a basic password");
  if (offered.size() != token.size() ||
      CRYPTO_memcmp(offered.data(), token.data(), token.size()) != 0)
    return Refuse(401, "the token is wrong");
  return {};
}

}  // namespace fireline::server
