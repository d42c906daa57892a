#include "net/url.h"

#include <arpa/inet.h>

#include <curl/curl.h>
#include <fmt/format.h>

#include "core/text.h"

namespace fireline {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::optional<Url> Url::Parse(const std::string& text) {
  Url url;
  const unsigned flags = CURLU_NON_SUPPORT_SCHEME | CURLU_PATH_AS_IS;
  if (curl_url_set(url.parts_.get(), CURLUPART_URL, text.c_str(), flags) != CURLUE_OK) return {};
  return url;
}

std::string Url::Part(CURLUPart part) const {
  char* text = nullptr;
  if (curl_url_get(parts_.get(), part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK) return {};
  return CurlText(text, curl_free).get();
}

std::string Url::Origin() const {
  return fmt::format("{}://{}:{}", Part(CURLUPART_SCHEME), AsciiLower(Part(CURLUPART_HOST)),
                     Part(CURLUPART_PORT));
}

bool Url::IsLoopback() const {
  const std::string host = AsciiLower(Part(CURLUPART_HOST));
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1) {
    return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  // libcurl resolves `localhost` itself, so no name server can point it elsewhere.
  return host == "localhost" || host == "[::1]";
}

}  // namespace fireline
