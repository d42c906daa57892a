#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "fireline/error.h"
#include "fireline/read_options.h"
#include "fireline/report.h"

namespace fireline {

/// Told the share of a scan that is done, from 0 to 1; from any thread, but one at a time.
using ProgressCallback = std::function<void(double)>;

struct CheckOptions {
  std::string source;  ///< A file, a folder or a glob.
  std::string suite_file;
  std::string where;  ///< Spark SQL that restricts the source for every rule.
  std::map<std::string, std::string, std::less<>> parameters;  ///< The suite's `${K}`.
  std::optional<std::int64_t> now;  ///< The rules' clock, in microseconds since 1970.
  std::size_t examples = 5;         ///< With 0, no cell's value is in the report.
  ReadOptions read;                 ///< Overrides the suite's.
  int threads = 0;                  ///< 0 for every core.
  bool use_footers = true;          ///< Whether Parquet statistics may answer what they prove.
  ProgressCallback on_progress;
};

/// Runs a suite on a source. An error means that nothing could be checked; a rule that cannot be
/// evaluated is a result in the report.
Result<Report> Check(const CheckOptions& options);

}  // namespace fireline
