#pragma once

#include <string>

#include "rules/suite.h"

namespace fireline {

/// The phrases in which a row rule and its failures are told.
struct RowWording {
  std::string claim;           ///< After the columns' names: `is between 1 and 5`.
  std::string one_fails;       ///< `is outside 1 to 5`
  std::string many_fail;       ///< `are outside 1 to 5`
  std::string noun = "value";  ///< What is counted.
};

RowWording WordingOf(const RowRule::Test& test, const Rule& rule);

}  // namespace fireline
