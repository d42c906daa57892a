#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engines/local/rows/marked_table.h"

namespace fireline {

/// Writes all the outputs in one pass. Where files begin and end depends on the source alone, never
/// on the number of threads. `approve` is asked last, before any folder appears.
Result<std::vector<std::int64_t>> WriteOutputs(MarkedTable& table, const ScanOptions& options,
                                               std::span<const RowOutput> outputs, bool overwrite,
                                               const std::function<Status()>& approve);

}  // namespace fireline
