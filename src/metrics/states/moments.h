#pragma once

#include <cstdint>
#include <span>

namespace fireline {

/// A mean held as a value of the data plus a small offset. One double would round a mean such
/// as 10^15 + 0.1, and the gap between two such means is what merging needs.
struct Centre {
  double origin = 0;
  double offset = 0;

  [[nodiscard]] double GapTo(const Centre& other) const {
    return (other.origin - origin) + (other.offset - offset);
  }
};

/// Sums of powers of the distance from the mean. Sums of raw powers would be simpler to merge,
/// but they cancel when the mean dwarfs the spread: see the test `MomentsSurviveALargeMean`.
struct MomentsState {
  std::int64_t count = 0;
  Centre mean;
  double m2 = 0;
  double m3 = 0;
  double m4 = 0;

  void Add(std::span<const double> values);
  void Merge(const MomentsState& other);
};

/// The same for pairs, with the sum of the products of their distances.
struct ComomentsState {
  std::int64_t count = 0;
  Centre x_mean;
  Centre y_mean;
  double xx = 0;
  double yy = 0;
  double xy = 0;

  void Add(std::span<const double> xs, std::span<const double> ys);
  void Merge(const ComomentsState& other);
};

}  // namespace fireline
