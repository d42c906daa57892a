#pragma once

#include <optional>
#include <string>

#include "fireline/value.h"

namespace fireline {

/// A value as a suite wrote it. It takes its type from the column or metric that it meets, so
/// that `007` and `NO` stay text beside a string, and `0.1` stays exact beside a decimal.
struct Constant {
  std::string text;
  bool quoted = false;
  bool is_null_word = false;   ///< A bare `NULL` in a set, which beside a string is that word.
  bool is_loose_time = false;  ///< Whether it is a time in a spelling such as `Jan 2 2016`.

  /// The value to compare with values of `type`, if the text can be one. A number keeps its own
  /// type, since 2.5 is a fair bound for an integer.
  [[nodiscard]] std::optional<Value> For(const Type& type) const;
};

}  // namespace fireline
