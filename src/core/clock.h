#pragma once

#include <chrono>
#include <cstdint>

namespace fireline {

/// The clock, in microseconds since 1970.
inline std::int64_t MicrosNow() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

}  // namespace fireline
