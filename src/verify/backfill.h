#pragma once

#include <string>
#include <vector>

#include "fireline/check.h"
#include "store/runs.h"

namespace fireline {

/// `store` is needed, and `at` is not used.
struct BackfillOptions : CheckOptions {
  std::string by;  ///< A column or an expression that gives each row's day or time.
};

struct Backfilled {
  std::vector<RunSummary> runs;
  std::vector<std::string> notes;
};

/// Saves the run that a check of each day's rows would have made, oldest first, so that each is
/// judged against those before it. An error leaves the runs that were saved by then.
Result<Backfilled> Backfill(const BackfillOptions& options);

}  // namespace fireline
