#pragma once

#include <string>
#include <string_view>

#include "fireline/error.h"

namespace fireline {

/// The class of Java's for what Python calls whitespace.
inline constexpr std::string_view kPythonBlank =
    R"([\t-\r\x1C-\x20\x85\xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}])";

/// Rewrites a pattern of Python's `re` as one that means the same to Java, and so to `Regex`.
Result<std::string> TranslatePythonRegex(std::string_view pattern);

}  // namespace fireline
