#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "verify/explain/dimensions.h"
#include "verify/explain/term.h"

namespace fireline {

/// Finds the range of a number or a time that holds a rule's failures. Percentiles place it
/// roughly, and exact counts at a few round values near each end then choose its ends.
class RangeSearch {
 public:
  /// `all` and `failing` are the percentiles from 0 to 100 of the `present` values. Nothing if no
  /// range looks promising.
  static std::optional<RangeSearch> Start(const Dimension& dimension, std::span<const double> all,
                                          std::span<const double> failing, const Tally& present,
                                          const Tally& whole, const BindContext& context);

  /// The predicates whose tallies `Best` needs.
  [[nodiscard]] std::vector<ExprPtr> Questions() const;
  [[nodiscard]] std::optional<Term> Best(std::span<const Tally> answers) const;

 private:
  struct Edge {
    bool is_low = true;
    std::string literal;
    ExprPtr below;
    double cost = 0;  ///< Less for a rounder value.
  };

  RangeSearch(const Dimension& dimension, const Tally& present, const Tally& whole)
      : dimension_(&dimension), present_(present), whole_(whole) {}
  void AddEdges(bool is_low, double position, double scale, const BindContext& context);
  [[nodiscard]] Term Between(const Edge* low, const Edge* high, const Tally& tally) const;

  const Dimension* dimension_;
  Tally present_;
  Tally whole_;
  std::vector<Edge> edges_;
};

}  // namespace fireline
