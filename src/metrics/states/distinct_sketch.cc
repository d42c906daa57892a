#include "metrics/states/distinct_sketch.h"

#include <cmath>
#include <cstddef>

#include "metrics/states/distinct_sketch_bias.h"

namespace fireline {
namespace {

/// The mean bias at the six measured points nearest to the estimate.
double BiasAt(double estimate) {
  constexpr std::size_t kNeighbours = 6;
  const std::size_t above =
      std::ranges::lower_bound(kRawEstimates, estimate) - kRawEstimates.begin();
  std::size_t first = std::max(above + 1, kNeighbours) - kNeighbours;
  const auto distance = [&](std::size_t i) { return std::abs(kRawEstimates.at(i) - estimate); };
  while (first + kNeighbours < kRawEstimates.size() &&
         distance(first + kNeighbours) < distance(first)) {
    ++first;
  }
  const std::size_t end = std::min(first + kNeighbours, kRawEstimates.size());
  double bias = 0;
  for (std::size_t i = first; i < end; ++i) bias += kRawEstimates.at(i) - kTrueCounts.at(i);
  return bias / static_cast<double>(end - first);
}

}  // namespace

void DistinctSketchState::Merge(const DistinctSketchState& other) {
  std::ranges::transform(registers_, other.registers_, registers_.begin(), std::ranges::max);
}

std::int64_t DistinctSketchState::Estimate() const {
  const auto size = static_cast<double>(registers_.size());
  double harmonic = 0;
  for (const int rank : registers_) harmonic += std::ldexp(1.0, -rank);
  const double raw = 0.7213 / (1 + (1.079 / size)) * size * size / harmonic;
  // Spark counts linearly up to plain HyperLogLog's limit, which is beyond that of HyperLogLog++.
  if (const auto empty = std::ranges::count(registers_, 0); empty > 0 && raw <= 2.5 * size) {
    return std::llround(size * std::log(size / static_cast<double>(empty)));
  }
  return std::llround(raw < 5 * size ? raw - BiasAt(raw) : raw);
}

}  // namespace fireline
