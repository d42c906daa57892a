#pragma once

#include <utility>

#include <fmt/format.h>

#include "fireline/error.h"

/// Yields the value of a `Result`, or returns its error from the enclosing function.
#define FIRELINE_TRY(...)                                                     \
  ({                                                                          \
    auto fireline_tried = (__VA_ARGS__);                                      \
    if (!fireline_tried) return std::unexpected(std::move(fireline_tried).error()); \
    *std::move(fireline_tried);                                               \
  })

namespace fireline {

template <class... Args>
std::unexpected<Error> Fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Error{kind, fmt::format(format, std::forward<Args>(args)...)});
}

template <class... Args>
std::unexpected<Error> EvaluationError(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorKind::kEvaluation, format, std::forward<Args>(args)...);
}

template <class... Args>
std::unexpected<Error> UsageError(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorKind::kUsage, format, std::forward<Args>(args)...);
}

template <class... Args>
std::unexpected<Error> SourceError(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorKind::kSource, format, std::forward<Args>(args)...);
}

}  // namespace fireline
