#pragma once

#include <vector>

#include "lineage/model.h"
#include "store/runs.h"

namespace fireline::lineage {

/// What the store keeps of an execution. One that failed wrote nothing.
std::vector<StoredWrite> WritesOf(const Application& application, const Execution& execution);

}  // namespace fireline::lineage
