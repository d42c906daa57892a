#pragma once

#include "fireline/error.h"
#include "fireline/report.h"

namespace fireline::cli {

enum ExitCode {
  kPassed = 0,
  kNotEvaluated = 1,
  kBadInput = 2,
  kRefused = 3,
  kDataFailed = 5,
};

ExitCode ExitCodeOf(RunStatus status);

/// Prints a fatal error as one line on standard error, and gives its exit code.
ExitCode ReportFatal(const Error& error, bool as_json);

}  // namespace fireline::cli
