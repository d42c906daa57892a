#pragma once

#include <expected>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fireline/error.h"

namespace fireline::server {

/// Why a request was not carried out.
struct Refusal {
  Refusal(int http_status, std::string why) : status(http_status), reason(std::move(why)) {}
  /// So that `FIRELINE_TRY` can pass on the library's errors.
  Refusal(const Error& error)
      : Refusal(error.kind == ErrorKind::kUsage ? 422
                : error.retryable               ? 503
                                                : 500,
                error.message) {}

  int status;
  std::string reason;
};

template <class T>
using Refusable = std::expected<T, Refusal>;

struct Request {
  std::string method;
  std::string path;  ///< Still percent-encoded.
  std::multimap<std::string, std::string, std::less<>> query;
  std::map<std::string, std::string, std::less<>> headers;  ///< Names are in lower case.
  /// Reads the body from the connection, so call it once, and only for a client that may send one.
  std::function<Refusable<std::string>()> read_body;
};

struct Response {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;
};

}  // namespace fireline::server
