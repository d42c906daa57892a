#pragma once

#include <stop_token>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "fireline/error.h"

/// Yields the value of a `Result`, or returns its error from the enclosing function.
#define FIRELINE_TRY(...) FIRELINE_TRY_AS(FIRELINE_JOIN(tried_, __COUNTER__), __VA_ARGS__)

// Each use has a name of its own, so that uses can nest.
#define FIRELINE_TRY_AS(name, ...)                                \
  ({                                                              \
    auto name = (__VA_ARGS__);                                    \
    if (!(name)) return std::unexpected(std::move(name).error()); \
    *std::move(name);                                             \
  })
#define FIRELINE_JOIN(prefix, number) FIRELINE_JOIN_EXPANDED(prefix, number)
#define FIRELINE_JOIN_EXPANDED(prefix, number) prefix##number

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

/// In place of an engine's own message, when cells may not be shown.
inline std::unexpected<Error> DetailsLeftOut(std::string_view gist) {
  return EvaluationError("{} (the details may quote a cell, so they are left out)", gist);
}

inline std::unexpected<Error> Stopped() { return Fail(ErrorKind::kStopped, "it was stopped"); }

inline Status CheckNotStopped(const std::stop_token& stop) {
  return stop.stop_requested() ? Stopped() : Status{};
}

}  // namespace fireline
