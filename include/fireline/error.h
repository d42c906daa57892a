#pragma once

#include <expected>
#include <string>

namespace fireline {

enum class ErrorKind {
  kEvaluation,  ///< A rule or query could not be evaluated.
  kUsage,       ///< A bad option, or a suite that cannot be read.
  kSource,      ///< A source that cannot be read or reached.
  kRefused,     ///< A statement that would write.
  kStopped,     ///< The caller asked for the work to stop.
  kJob,         ///< A detached job that is unknown, or cannot be controlled.
};

struct Error {
  ErrorKind kind = ErrorKind::kEvaluation;
  std::string message;     ///< One line that names the cause and the place.
  bool retryable = false;  ///< Whether the same request may succeed later.
  bool may_quote_cell = false;
};

template <class T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

}  // namespace fireline
