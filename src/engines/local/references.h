#pragma once

#include "engines/local/local_source.h"

namespace fireline {

/// Reads the keys of a lookup's other source, and gives the task that tests rows against them.
/// What its reader assumed is added to `notes`.
Result<ScanTask> LookupTask(const Measure& lookup, const Schema& schema,
                            const LocalOptions& options, std::vector<std::string>& notes);

}  // namespace fireline
