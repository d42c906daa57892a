#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <hwy/contrib/sort/vqsort.h>

// What the exact quantiles and their sketch share.

namespace fireline {

inline void SortNumbers(std::span<double> numbers) {
  hwy::VQSort(numbers.data(), numbers.size(), hwy::SortAscending());
}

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
