#pragma once

#include <string>

#include "fireline/profile.h"

namespace fireline {

/// A small histogram: of numbers and times from low to high, and of other values from the most
/// common. Empty if the profile does not show how the values are spread.
std::string DistributionBars(const ColumnProfile& column);

}  // namespace fireline
