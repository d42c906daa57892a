#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Dates and times as people write them, read as Python's dateutil reads them. The differences are
// in docs/expressions.md.

namespace fireline {

/// Whether the text is a date, a time or a part of one, such as `March 3rd` or `10pm`.
bool IsLooseTime(std::string_view text);

/// Microseconds since 1970, for text with a year, a month and a day. The month comes before the
/// day where either could, and the time is in UTC unless it has an offset.
std::optional<std::int64_t> ParseLooseTime(std::string_view text);

}  // namespace fireline
