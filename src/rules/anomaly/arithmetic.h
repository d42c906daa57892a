#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "fireline/report.h"

namespace fireline {

// What both behaviours compute alike.

/// Welford's mean and variance. Equal values have a deviation of exactly 0.
struct RunningSpread {
  std::size_t count = 0;
  double mean = 0;
  double squares = 0;

  void Add(double value) {
    const double step = value - mean;
    mean += step / static_cast<double>(++count);
    squares += step * (value - mean);
  }

  [[nodiscard]] double PopulationDeviation() const {
    return count == 0 ? 0 : std::sqrt(squares / static_cast<double>(count));
  }
  [[nodiscard]] double SampleDeviation() const {
    return count < 2 ? 0 : std::sqrt(squares / static_cast<double>(count - 1));
  }
};

/// The differences between neighbours, taken `order` times; each time there is one fewer.
inline std::vector<double> RepeatedDifferences(std::vector<double> values, int order) {
  for (; order > 0 && !values.empty(); --order) {
    for (std::size_t i = 0; i + 1 < values.size(); ++i) values[i] = values[i + 1] - values[i];
    values.pop_back();
  }
  return values;
}

inline ExpectedRange ShiftedRange(double base, ExpectedRange changes) {
  const auto shift = [&](double change) { return base + change; };
  return {changes.low.transform(shift), changes.high.transform(shift)};
}

inline ExpectedRange ScaledRange(double base, ExpectedRange ratios) {
  const auto scale = [&](double ratio) { return base * ratio; };
  if (base < 0) return {ratios.high.transform(scale), ratios.low.transform(scale)};
  return {ratios.low.transform(scale), ratios.high.transform(scale)};
}

/// Opens an end that is no limit in practice, such as the greatest double.
inline ExpectedRange WithoutEndlessSides(ExpectedRange range) {
  constexpr double kEndless = 1e300;
  if (range.low && (std::isnan(*range.low) || *range.low < -kEndless)) range.low.reset();
  if (range.high && (std::isnan(*range.high) || *range.high > kEndless)) range.high.reset();
  return range;
}

}  // namespace fireline
