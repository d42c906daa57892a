#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "engines/local/local_source.h"

namespace fireline {

struct ReferenceKeys {
  Measure lookup;  ///< With its arguments in the types in which they are compared.
  State keys;
};

/// Measures the keys of a lookup's local files, as key counts or value counts. What their reader
/// assumed is added to `notes`. Any fault but a stop is `kEvaluation`, as it spoils the one lookup.
Result<ReferenceKeys> ReadReference(const Measure& lookup, const Schema& schema, Measure::Kind kind,
                                    TableOptions options, const std::stop_token& stop,
                                    std::vector<std::string>& notes);

/// The task that tests rows against the keys of the lookup's other source.
Result<ScanTask> LookupTask(const Measure& lookup, const Schema& schema,
                            const TableOptions& options, const std::stop_token& stop,
                            std::vector<std::string>& notes);

}  // namespace fireline
