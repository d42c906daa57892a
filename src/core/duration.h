#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fireline {

/// Microseconds from text such as `90s`, `1.5h`, `1h30m` or `2 days`.
std::optional<std::int64_t> ParseDuration(std::string_view text);

/// The two largest units of a duration that is not negative: `2d 3h`, `30m`.
std::string FormatDuration(std::int64_t micros);

}  // namespace fireline
