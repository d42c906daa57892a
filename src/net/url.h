#pragma once

#include <memory>
#include <optional>
#include <string>

#include <curl/urlapi.h>

namespace fireline {

/// A URL of any scheme, taken apart by libcurl.
class Url {
 public:
  static std::optional<Url> Parse(const std::string& text);

  /// Still percent-encoded. Empty if the URL lacks the part, save for HTTP's default ports.
  [[nodiscard]] std::string Part(CURLUPart part) const;

  /// `https://host:443`: equal for two URLs that lead to one server.
  [[nodiscard]] std::string Origin() const;

  /// Whether what is sent to the host stays on this machine.
  [[nodiscard]] bool IsLoopback() const;

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts_{curl_url(), curl_url_cleanup};
};

}  // namespace fireline
