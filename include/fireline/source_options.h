#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "fireline/arrow_data.h"
#include "fireline/connection_options.h"
#include "fireline/read_options.h"

namespace fireline {

class SqlSession;

/// Told the share of a scan that is done, from 0 to 1; from any thread, but one at a time.
using ProgressCallback = std::function<void(double)>;

/// Which rows to read, where they are, and how to read them.
struct SourceOptions {
  std::string engine = "local";  ///< Or `sc://HOST:PORT`, or `trino://USER@HOST:PORT/CATALOG`.
  ConnectionOptions connection;
  std::string source;                     ///< A file, a folder or a glob, or a server's table.
  std::string query;                      ///< In place of `source` on a server, in its own dialect.
  std::shared_ptr<const ArrowData> data;  ///< In place of `source` on the local engine.
  std::string name;   ///< What reports call the rows; `source` or `query` if empty.
  std::string where;  ///< Spark SQL that restricts the source.
  std::map<std::string, std::string, std::less<>> parameters;  ///< The values of `${K}`.
  std::optional<std::int64_t> now;  ///< The clock of expressions, in microseconds since 1970.
  ReadOptions read;                 ///< Overrides a suite's.
  int threads = 0;                  ///< 0 for every core.
  /// Bytes. Past about this, the local engine's key counts and exact quantiles go to disk.
  std::optional<std::int64_t> memory;
  bool use_footers = true;  ///< Whether Parquet statistics may answer what they prove.
  ProgressCallback on_progress;
  std::stop_token stop;  ///< Ends the run with `kStopped`, and cancels its query on the server.
  /// For Fireline's own language bindings: the caller's session, in place of a connection.
  std::function<std::unique_ptr<SqlSession>()> own_session;
};

}  // namespace fireline
