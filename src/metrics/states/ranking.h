#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

// What the exact quantiles and their sketch share.

namespace fireline {

/// There must be no NaN and no -0.0 among them.
void SortNumbers(std::span<double> numbers);

/// Appends all but the NaNs, with -0.0 as 0.0 so that the sort's order of ties cannot show.
inline void AppendNumbers(std::span<const double> values, std::vector<double>& numbers) {
  std::size_t end = numbers.size();
  numbers.resize(end + values.size());
  for (const double value : values) {
    numbers[end] = value + 0.0;
    end += static_cast<std::size_t>(!std::isnan(value));
  }
  numbers.resize(end);
}

inline std::int64_t RankOf(double quantile, std::int64_t count) {
  return std::max<std::int64_t>(1, std::llround(std::ceil(quantile * static_cast<double>(count))));
}

}  // namespace fireline
