#pragma once

#include <chrono>
#include <stop_token>
#include <string>

#include <simdjson.h>

#include "engines/trino/endpoint.h"
#include "engines/trino/session_state.h"
#include "net/http_client.h"

namespace fireline::trino {

/// One answer of the client protocol: a whole JSON object, valid until the next request.
using Page = simdjson::dom::element;

/// The requests of Trino's client protocol, with their credentials and retries.
class Coordinator {
 public:
  Coordinator(Endpoint endpoint, const ConnectionOptions& options, std::stop_token stop);

  /// Fails unless the server answers within the connect time-out.
  Status Greet();

  /// A statement that may write is sent again only if the server has said that it did not take it.
  Result<Page> Submit(const std::string& sql, bool read_only);
  Result<Page> Follow(const std::string& next_uri);

  /// Works after a stop too. A server that cannot be told abandons the query by itself.
  void Cancel(const std::string& next_uri);

 private:
  struct Attempt;

  [[nodiscard]] Result<HttpRequest> MakeRequest(HttpMethod method, const std::string& url) const;
  Result<Page> FetchPage(const HttpRequest& request);
  Attempt TryOnce(const HttpRequest& request);
  [[nodiscard]] Error Rejection(const HttpResponse& response) const;

  Endpoint endpoint_;
  std::string credentials_;  ///< As they are sent: the token, or user and password in Base64.
  std::chrono::milliseconds connect_timeout_;
  std::stop_token stop_;
  HttpClient http_;
  SessionState state_;
  simdjson::dom::parser parser_;
};

}  // namespace fireline::trino
