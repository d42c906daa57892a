#pragma once

#include "engines/local/local_source.h"

namespace fireline {

/// Reads the keys of a lookup's other source, and gives the task that tests rows against them.
Result<ScanTask> LookupTask(const Measure& lookup, const Schema& schema,
                            const LocalOptions& options);

}  // namespace fireline
