#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fireline/error.h"
#include "fireline/report.h"
#include "fireline/source_options.h"

namespace fireline {

struct CheckOptions : SourceOptions {
  std::string suite_file;
  std::size_t examples = 5;  ///< With 0, no cell's value is in the report.
};

/// Runs a suite on a source. An error means that nothing could be checked; a rule that cannot be
/// evaluated is a result in the report.
Result<Report> Check(const CheckOptions& options);

/// The queries that `Check` would send to a server, which is asked only about the source's columns.
/// A second round depends on the answers to the first, so it is left out.
Result<std::vector<std::string>> QueriesOfCheck(const CheckOptions& options);

}  // namespace fireline
