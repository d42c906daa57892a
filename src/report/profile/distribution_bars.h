#pragma once

#include <string>
#include <vector>

#include "fireline/profile.h"

namespace fireline {

/// Equal bins of a column of numbers or times, from low to high.
struct Bins {
  std::vector<double> heights;  ///< In no unit; empty if the profile does not show the spread.
  bool is_trimmed = false;      ///< Whether they span only the 1st to the 99th percentile.
};

Bins BinsOf(const ColumnProfile& column);

/// A small histogram: of numbers and times from low to high, and of other values from the most
/// common. Empty if the profile does not show how the values are spread.
std::string DistributionBars(const ColumnProfile& column);

}  // namespace fireline
