#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fireline::text {

/// A date, perhaps with a time of day, in any spelling that we know.
struct SpeltTime {
  /// Microseconds since 1970 in UTC, if days come before months and if they come after. The two
  /// are equal where the spelling leaves no choice, and both absent for a two-digit year.
  std::optional<std::int64_t> day_first;
  std::optional<std::int64_t> month_first;
  bool has_time = false;
  bool is_dotted = false;
};

/// Reads `2024-01-31`, `2024/1/31`, `31.01.2024`, `1/31/2024`, `31-Jan-2024` or
/// `January 31, 2024`, then perhaps `13:05[:09[.25]]` or `1:05 PM`, then perhaps `Z`, `UTC` or an
/// offset. No value for other text, or for a day or a time that does not exist.
std::optional<SpeltTime> ScanSpeltTime(std::string_view text);

}  // namespace fireline::text
