#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <span>

namespace fireline {

/// The least and the greatest of the values that are not NaN. With none, the opposite infinities.
struct ExtremeNumbers {
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();

  void Add(std::span<const double> values) {
    // Lanes of their own, so that no comparison waits for the one before.
    constexpr std::size_t kLanes = 8;
    std::array<double, kLanes> lows{};
    std::array<double, kLanes> highs{};
    lows.fill(least);
    highs.fill(greatest);
    const auto compare = [&](std::size_t lane, double value) {
      lows[lane] = value < lows[lane] ? value : lows[lane];
      highs[lane] = value > highs[lane] ? value : highs[lane];
    };
    for (; values.size() >= kLanes; values = values.subspan(kLanes)) {
#pragma omp simd
      for (std::size_t lane = 0; lane < kLanes; ++lane) compare(lane, values[lane]);
    }
    for (const double value : values) compare(0, value);
    least = std::ranges::min(lows);
    greatest = std::ranges::max(highs);
  }
};

}  // namespace fireline
