#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.h"
#include "expr/parameters.h"

namespace fireline::dqdl {

/// A ruleset's text. Places in it are offsets, which only an error turns into a line and a column.
struct Document {
  const std::string& path;
  std::string_view text;  ///< Without a byte order mark.
  const Parameters& parameters;

  /// `rules.dqdl, line 3, column 14`
  [[nodiscard]] std::string PlaceOf(std::size_t offset) const;

  template <class... Args>
  [[nodiscard]] std::unexpected<Error> ErrorAt(std::size_t offset,
                                               fmt::format_string<Args...> format,
                                               Args&&... args) const {
    return UsageError("{}: {}", PlaceOf(offset), fmt::format(format, std::forward<Args>(args)...));
  }

  /// Gives a failure its place.
  template <class T>
  [[nodiscard]] Result<T> At(std::size_t offset, Result<T> result) const {
    if (!result) return ErrorAt(offset, "{}", result.error().message);
    return result;
  }
};

}  // namespace fireline::dqdl
