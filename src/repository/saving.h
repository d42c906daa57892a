#pragma once

#include "fireline/report.h"
#include "repository/past_runs.h"

namespace fireline::repository {

/// Saves a report's metrics under a key, and notes in it those that Deequ could not have loaded.
Status SaveReport(Repository& repository, const PastRuns& past, const ResultKey& key,
                  Report& report);

}  // namespace fireline::repository
