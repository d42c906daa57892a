#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace fireline {

/// A ready-made regular expression, in Java's syntax. None is anchored.
std::optional<std::string_view> BuiltinPattern(std::string_view name);

/// `email`, `url`, `credit_card` and `ssn`.
std::span<const std::string_view> BuiltinPatternNames();

}  // namespace fireline
