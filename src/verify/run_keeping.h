#pragma once

#include "fireline/check.h"
#include "store/run_store.h"
#include "verify/source.h"

namespace fireline {

/// The dataset, time and tags that the options give a run on the source.
RunKey RunKeyOf(const CheckOptions& options, const Source& source);

/// Makes the store if it is a file that is missing.
Result<std::unique_ptr<RunStore>> OpenStoreOf(const CheckOptions& options);

/// Saves a run, without any credentials in its source's name, and notes in the report if it is
/// kept out of baselines.
Result<SavedRun> KeepRun(RunStore& store, const RunKey& key, const Schema& schema, Report& report);

}  // namespace fireline
