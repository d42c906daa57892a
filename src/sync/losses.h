#pragma once

#include <string>

#include "sync/target.h"

namespace fireline::sync {

/// The tests, in Spark SQL, of the cells that a column of the target would change.
struct Losses {
  std::string out_of_range = "false";
  std::string too_fine = "false";
  std::string null = "false";
};

Losses LossesOf(const ResultColumn& source, const TargetColumn& column, const TargetFacts& target);

}  // namespace fireline::sync
