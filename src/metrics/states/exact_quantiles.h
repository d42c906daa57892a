#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "metrics/states/overflow.h"

namespace fireline {

/// The value at a fractional position, from those at the whole positions on either side.
double Interpolate(double position, double lower, double upper);

/// Every value, for exact quantiles. NaN is the greatest.
///
/// The values are kept in sorted runs, which are never merged: a rank is found by bisecting all of
/// them at once. So merging states copies nothing, and a run may be on disk.
class ExactQuantilesState {
 public:
  void Add(std::span<const double> values);
  void Merge(const ExactQuantilesState& other);
  /// Call it after the last change and before asking for a quantile.
  void Sort();

  /// Interpolated at (n - 1) * quantile, as Spark's `percentile`.
  [[nodiscard]] std::optional<double> Interpolated(double quantile) const;
  /// The value of rank ceil(quantile * n).
  [[nodiscard]] std::optional<double> Observed(double quantile) const;

  std::shared_ptr<Overflow> overflow;  ///< Null to keep all in memory.

 private:
  template <class>
  friend struct Stored;

  [[nodiscard]] double At(std::int64_t index) const;

  std::vector<std::shared_ptr<const KeptArray<double>>> runs_;
  std::vector<double> unsorted_;
  std::int64_t count_ = 0;  ///< The NaNs too, which are not stored.
};

}  // namespace fireline
