#pragma once

#include "store/run_store.h"

namespace fireline {

/// Fills each metric's `trend` from the dataset's last runs, up to and including the key's.
Status AddTrends(RunStore& store, const RunKey& key, Report& report);

}  // namespace fireline
