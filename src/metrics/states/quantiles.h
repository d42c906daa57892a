#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "metrics/states/extreme_numbers.h"

namespace fireline {

/// Level h of a sketch holds about `size` * `shrinking_factor`^h values.
struct SketchShape {
  int size = 2048;
  double shrinking_factor = 0.64;

  /// Levels of one size k. A compaction of level h moves a rank by at most 2^h, and there are at
  /// most n / (k * 2^h) of them, so each level adds at most n / k to the error, whatever the
  /// order of values and merges. 32 levels are enough for any table.
  static SketchShape ForRankError(double error);
  [[nodiscard]] double RankError() const;
};

/// A KLL sketch that uses no randomness, and compacts as Deequ's does. NaN is the greatest value.
class QuantileSketchState {
 public:
  struct Item {
    double value = 0;
    std::int64_t weight = 0;
  };

  explicit QuantileSketchState(SketchShape shape = {});
  /// A sketch of `count` values, from their minimum, their quantiles at the middles of equal
  /// parts, and their maximum. With as many parts as values, that gives every value.
  static QuantileSketchState FromGrid(SketchShape shape, std::span<const double> grid,
                                      std::int64_t count);

  void Add(std::span<const double> values);
  /// Both sketches must have one shape.
  void Merge(const QuantileSketchState& other);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// The exact extremes of a sketch that is not empty.
  [[nodiscard]] double Min() const;
  [[nodiscard]] double Max() const;
  /// The values that the sketch kept, in order, each with the number of rows it stands for.
  [[nodiscard]] std::vector<Item> Items() const;
  /// An observed value whose rank is near ceil(quantile * n), as Spark's `percentile_approx`.
  [[nodiscard]] std::optional<double> Quantile(double quantile) const;

 private:
  template <class>
  friend struct Stored;

  struct Level {
    std::vector<double> values;
    std::size_t capacity = 0;
    int compactions = 0;
  };

  void AddLevel();
  void CompactLowestFullLevel();

  SketchShape shape_;
  std::vector<Level> levels_;
  std::size_t held_ = 0;
  std::size_t capacity_ = 0;
  std::int64_t count_ = 0;
  std::int64_t nans_ = 0;  ///< Counted apart, since they cannot be sorted with the rest.
  ExtremeNumbers extremes_;
};

}  // namespace fireline
