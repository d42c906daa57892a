#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "fireline/connection_options.h"
#include "fireline/error.h"
#include "fireline/read_options.h"
#include "fireline/report.h"

namespace fireline {

/// Told the share of a scan that is done, from 0 to 1; from any thread, but one at a time.
using ProgressCallback = std::function<void(double)>;

struct CheckOptions {
  std::string engine = "local";  ///< Or `sc://HOST:PORT`, or `trino://USER@HOST:PORT/CATALOG`.
  ConnectionOptions connection;
  std::string source;  ///< A file, a folder or a glob, or a server's table.
  std::string query;   ///< In place of `source` on a server, in its own dialect.
  std::string suite_file;
  std::string where;  ///< Spark SQL that restricts the source for every rule.
  std::map<std::string, std::string, std::less<>> parameters;  ///< The suite's `${K}`.
  std::optional<std::int64_t> now;  ///< The rules' clock, in microseconds since 1970.
  std::size_t examples = 5;         ///< With 0, no cell's value is in the report.
  ReadOptions read;                 ///< Overrides the suite's.
  int threads = 0;                  ///< 0 for every core.
  bool use_footers = true;          ///< Whether Parquet statistics may answer what they prove.
  ProgressCallback on_progress;
  std::stop_token stop;  ///< Ends the run with `kStopped`, and cancels its query on the server.
};

/// Runs a suite on a source. An error means that nothing could be checked; a rule that cannot be
/// evaluated is a result in the report.
Result<Report> Check(const CheckOptions& options);

/// The queries that `Check` would send to a server, which is asked only about the source's columns.
/// A second round depends on the answers to the first, so it is left out.
Result<std::vector<std::string>> QueriesOfCheck(const CheckOptions& options);

}  // namespace fireline
