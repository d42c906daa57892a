#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

namespace fireline {

/// The least or the greatest of the values that are not NaN. With none, the opposite infinity.
template <bool kGreatest>
double ExtremeNumber(std::span<const double> values) {
  constexpr double kStart = kGreatest ? -INFINITY : INFINITY;
  double best = kStart;
  if constexpr (kGreatest) {
#pragma omp simd reduction(max : best)
    for (std::size_t i = 0; i < values.size(); ++i) best = values[i] > best ? values[i] : best;
  } else {
#pragma omp simd reduction(min : best)
    for (std::size_t i = 0; i < values.size(); ++i) best = values[i] < best ? values[i] : best;
  }
  // OpenMP lets a reduction start from the furthest finite number, as Clang's does.
  const bool is_made_up =
      std::abs(best) == std::numeric_limits<double>::max() && !std::ranges::contains(values, best);
  return is_made_up ? kStart : best;
}

}  // namespace fireline
