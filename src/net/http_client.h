#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <curl/curl.h>

#include "fireline/error.h"

namespace cpr {
class Session;
}

namespace fireline {

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

enum class HttpMethod { kGet, kPost, kDelete };

struct HttpRequest {
  HttpMethod method = HttpMethod::kGet;
  std::string url;
  HttpHeaders headers;
  std::string_view body;
  bool repeatable = true;                  ///< Whether it does no harm to arrive twice.
  std::chrono::milliseconds time_limit{};  ///< For the whole exchange; zero is none.
};

struct HttpResponse {
  long status = 0;
  HttpHeaders headers;  ///< Names are in lower case, and may repeat.
  std::string body;
  std::chrono::seconds retry_after{};
  std::string redirect;  ///< The whole URL that a redirect leads to.
};

/// Sends one request at a time over connections that it keeps open. Follows no redirect.
class HttpClient {
 public:
  HttpClient(std::chrono::milliseconds connect_timeout, const std::string& ca_file);
  ~HttpClient();

  void SkipCertificateChecks();

  /// Any status is a response. The error is libcurl's reason for having none, and is retryable
  /// unless TLS is at fault. Returns as soon as `stop` is requested.
  Result<HttpResponse> Send(const HttpRequest& request, const std::stop_token& stop);

 private:
  void Prepare(const HttpRequest& request);
  Result<CURLcode> Transfer(const std::stop_token& stop);

  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> connections_;
  std::unique_ptr<cpr::Session> session_;
  CURL* handle_;  ///< The session's, for what cpr has no word for.
};

}  // namespace fireline
