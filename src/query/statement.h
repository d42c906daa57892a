#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "engines/sql/session.h"
#include "fireline/connection_options.h"

namespace fireline {

struct StatementRequest {
  std::string engine;  ///< `local`, or a server's URL.
  ConnectionOptions connection;
  std::string sql;                       ///< In the engine's own dialect.
  bool allow_writes = false;             ///< Lifts the guard.
  std::optional<std::int64_t> max_rows;  ///< Above 0.
};

enum class StatementOutcome {
  kAllRows,
  kCapped,    ///< There were more rows than `max_rows`.
  kExecuted,  ///< A command, which gave the sink nothing.
};

/// The guard alone, which needs no connection.
Status GuardStatement(const std::string& engine, const std::string& sql);

/// Applies the guard, and only then connects, and streams the statement's result to the sink.
Result<StatementOutcome> RunStatement(const StatementRequest& request, const ResultSink& sink,
                                      const std::stop_token& stop);

}  // namespace fireline
