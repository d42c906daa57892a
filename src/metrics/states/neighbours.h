#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "fireline/value.h"
#include "metrics/states/samples.h"

namespace fireline {

/// How each value must stand to the one before it.
struct Trend {
  bool increasing = true;
  bool strictly = false;

  /// `step` compares a value with the one before it.
  [[nodiscard]] bool Allows(std::partial_ordering step) const {
    return std::is_eq(step) ? !strictly : std::is_gt(step) == increasing;
  }
};

/// The values of a stretch of rows that break a trend. It keeps both its ends, so that merging
/// with the stretch that follows can judge the pair at the seam.
struct NeighboursState {
  Trend trend;
  std::int64_t out_of_order = 0;
  SampleState examples;
  std::vector<Value> first;  ///< As an example; empty without values, and from a server.
  Value last;

  void Merge(const NeighboursState& later) {
    if (later.first.empty()) return;
    if (first.empty()) {
      first = later.first;
    } else if (!trend.Allows(later.first.front() <=> last)) {
      ++out_of_order;
      examples.Add(later.first);
    }
    out_of_order += later.out_of_order;
    examples.Merge(later.examples);
    last = later.last;
  }
};

}  // namespace fireline
