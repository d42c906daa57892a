#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "engines/sql/session.h"
#include "fireline/connection_options.h"

namespace fireline {

/// Connects to `sc://HOST:PORT/;K=V;…`. A new session gets ANSI off and UTC, and is released at the
/// end; one named by `session_id` is left as it is.
/// Once `stop` is requested, the running query is cancelled on the server and every call fails.
/// It is the one entry of its module.
extern "C" void FirelineOpenSparkSession(const std::string& url, const ConnectionOptions& options,
                                         const std::stop_token& stop,
                                         Result<std::unique_ptr<SqlSession>>& session);

}  // namespace fireline
