#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "engines/sql/session.h"
#include "fireline/connection_options.h"

namespace fireline {

/// Connects to `trino://USER@HOST:PORT/CATALOG/SCHEMA`, in UTC.
/// Once `stop` is requested, the running query is cancelled on the server and every call fails.
Result<std::unique_ptr<SqlSession>> OpenTrinoSession(const std::string& url,
                                                     const ConnectionOptions& options,
                                                     const std::stop_token& stop);

}  // namespace fireline
