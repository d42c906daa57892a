#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include <arrow/result.h>

#include "core/error.h"

namespace fireline {

/// A library's message up to its first line break or other control character, as it may go on to
/// quote its input.
inline std::string FirstLineOf(std::string_view message) {
  return {message.begin(), std::ranges::find_if(message, [](unsigned char c) { return c < ' '; })};
}

/// Arrow's failures as ours, so that `FIRELINE_TRY` takes them. The caller adds the place.
inline Status FromArrow(const arrow::Status& status) {
  if (status.ok()) return {};
  return SourceError("{}", FirstLineOf(status.message()));
}

template <class T>
Result<T> FromArrow(arrow::Result<T> result) {
  FIRELINE_TRY(FromArrow(result.status()));
  return std::move(result).ValueUnsafe();
}

}  // namespace fireline
