#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>

#include "fireline/error.h"
#include "server/http/message.h"

namespace fireline::server {

struct ListenOptions {
  std::string host = "127.0.0.1";
  int port = 8000;               ///< 0 for any that is free.
  std::string certificate_file;  ///< In PEM, as is the key. Without them there is no TLS.
  std::string key_file;
  std::size_t max_body = 32 << 20;
};

/// Its calls come from many threads at once.
class RequestHandler {
 public:
  virtual ~RequestHandler() = default;

  virtual Response Answer(const Request& request) = 0;
  /// For what could not be read as a request.
  virtual Response AnswerUnreadable(const Refusal& refusal) = 0;
};

/// Serves HTTP until `stop`, and then finishes the requests that it has begun. `on_listening` is
/// told the port as soon as clients can connect.
Status Listen(const ListenOptions& options, RequestHandler& handler,
              const std::function<Status(int port)>& on_listening, const std::stop_token& stop);

}  // namespace fireline::server
