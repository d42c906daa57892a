#include "fireline/report.h"

#include <array>
#include <utility>

namespace fireline {

RunStatus StatusOf(const RuleResult& result) {
  if (result.status == Verdict::kError) return RunStatus::kError;
  if (result.status != Verdict::kFail) return RunStatus::kPass;
  return result.severity == Severity::kWarning ? RunStatus::kWarn : RunStatus::kFail;
}

std::string_view ToString(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

std::string_view ToString(Verdict verdict) {
  return std::array{"pass", "fail", "error", "skipped"}.at(std::to_underlying(verdict));
}

std::string_view ToString(RunStatus status) {
  return std::array{"pass", "warn", "fail", "error"}.at(std::to_underlying(status));
}

}  // namespace fireline
