#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "fireline/connection_options.h"
#include "fireline/error.h"
#include "lineage/settings.h"
#include "server/http/listener.h"

namespace fireline::server {

struct ServerOptions {
  std::string store;  ///< The file, which is made if it is missing.
  ListenOptions listen;
  std::string token;    ///< May be empty only on loopback.
  std::string hub_url;  ///< Of a Discovery Hub; none if empty.
  ConnectionOptions hub_connection;
  lineage::Settings lineage;  ///< How to name listeners' lineage, and where to pass it on.
  /// Told the server's URL as soon as clients can connect.
  std::function<Status(const std::string& url)> on_listening;
  std::function<void(const std::string& line)> log;  ///< Called from any thread.
  std::stop_token stop;
};

/// Serves until it is told to stop, and then finishes the requests that it has begun.
Status Serve(const ServerOptions& options);

}  // namespace fireline::server
