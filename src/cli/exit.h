#pragma once

#include <functional>

#include "fireline/error.h"
#include "fireline/report.h"

namespace fireline::cli {

enum ExitCode : int {
  kPassed = 0,
  kNotEvaluated = 1,
  kBadInput = 2,
  kRefused = 3,
  kJobControl = 4,
  kDataFailed = 5,
};

ExitCode ExitCodeOf(RunStatus status);

/// Makes an error of what a library throws.
Result<ExitCode> WithoutExceptions(const std::function<Result<ExitCode>()>& work);

/// Prints a fatal error as one line on standard error, and gives its exit code.
ExitCode ReportFatal(const Error& error, bool as_json);

}  // namespace fireline::cli
