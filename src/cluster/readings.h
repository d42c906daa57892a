#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "cluster/rest_api.h"

namespace fireline::cluster {

// Spark's versions differ in their fields, so one that is absent reads as nothing.

inline std::int64_t AmountOf(const Json& number) {
  return std::llround(NumberIn(number).value_or(0));
}

inline std::int64_t AmountIn(const Json& object, std::string_view key) {
  return AmountOf(MemberOf(object, key));
}

inline std::string WordsIn(const Json& object, std::string_view key) {
  return TextIn(object, key).value_or("");
}

/// `512 MiB`, `1.5 GiB`
inline std::string InBytes(std::int64_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  if (mebibytes >= 1000) return fmt::format("{:.1f} GiB", mebibytes / 1024);
  return fmt::format("{:.{}f} MiB", mebibytes, mebibytes < 10 ? 1 : 0);
}

}  // namespace fireline::cluster
