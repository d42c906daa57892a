#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fireline {

// Spark's casts from a string. Each ignores blanks around the text.

/// With `drop_fraction`, as for `cast` but not `try_cast`, `1.9` reads as 1.
std::optional<std::int64_t> TextToInteger(std::string_view text, bool drop_fraction);
std::optional<double> TextToDouble(std::string_view text);
std::optional<double> TextToFloat(std::string_view text);
std::optional<bool> TextToBoolean(std::string_view text);

}  // namespace fireline
