#include "cli/exit.h"

#include <cstdio>
#include <exception>
#include <system_error>

#include "core/error.h"
#include "core/text.h"
#include "report/json_writer.h"

namespace fireline::cli {

ExitCode ExitCodeOf(RunStatus status) {
  if (status == RunStatus::kError) return kNotEvaluated;
  return status == RunStatus::kFail ? kDataFailed : kPassed;
}

Result<ExitCode> WithoutExceptions(const std::function<Result<ExitCode>()>& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return EvaluationError("ran out of memory");
  } catch (const std::exception& error) {
    const auto* refusal = dynamic_cast<const std::system_error*>(&error);
    if (refusal != nullptr && refusal->code() == std::errc::resource_unavailable_try_again)
      return EvaluationError("ran out of memory or of threads; try fewer --threads");
    return EvaluationError("internal error: {}", error.what());
  }
}

ExitCode ReportFatal(const Error& error, bool as_json) {
  ExitCode code = kBadInput;
  if (error.kind == ErrorKind::kEvaluation || error.kind == ErrorKind::kStopped)
    code = kNotEvaluated;
  if (error.kind == ErrorKind::kRefused) code = kRefused;
  if (error.kind == ErrorKind::kJob) code = kJobControl;
  const std::string line = as_json ? JsonObject()
                                         .Text("error", error.message)
                                         .CountIfAny("code", code)
                                         .ValueIfAny("retryable", Value::Boolean(error.retryable))
                                         .ToString()
                                   : "fireline: " + Printable(error.message);
  std::fputs((line + '\n').c_str(), stderr);
  return code;
}

}  // namespace fireline::cli
