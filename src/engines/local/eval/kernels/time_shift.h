#pragma once

#include <cstdint>
#include <optional>

namespace fireline {

/// The same day and time some months on, or the month's last day if it is too short. No value
/// beyond the range of timestamps.
std::optional<std::int64_t> ShiftByMonths(std::int64_t micros, std::int64_t months);

}  // namespace fireline
