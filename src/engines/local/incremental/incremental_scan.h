#pragma once

#include <span>

#include "engines/local/local_source.h"

namespace fireline {

/// As `RunScan`, but each file is read only for the tasks whose states `options.memory` lacks.
/// The files' states are merged in file order, whether they were remembered or not.
Result<Answers> RunIncrementalScan(LocalSource& source, std::span<const ScanTask> tasks,
                                   const LocalOptions& options);

}  // namespace fireline
