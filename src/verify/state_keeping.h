#pragma once

#include <functional>
#include <optional>

#include "engines/local/incremental/file_memory.h"
#include "engines/saved/partition_states.h"
#include "fireline/check.h"
#include "store/run_store.h"
#include "store/stored_states.h"
#include "verify/source.h"

namespace fireline {

/// What a check does for `incremental`, `save_states` and `from_states`; with none, nothing.
/// It must outlive the source that it opens.
class StateKeeping {
 public:
  /// Opens the store if states are wanted, and leaves that to the caller if not.
  StateKeeping(const CheckOptions& options, std::unique_ptr<RunStore>& store)
      : options_(options), store_(store) {}

  Result<Source> Open(SourceUse use);

  /// Adds its notes to the report, and keeps the states in one transaction with the run.
  Status Keep(Report& report, const std::function<Status()>& keep_run);

 private:
  [[nodiscard]] bool IsWanted() const;
  [[nodiscard]] Status CheckOptionsAgree(const SourceUse& use) const;
  Result<Source> OpenPartitions();

  const CheckOptions& options_;
  std::unique_ptr<RunStore>& store_;
  sqlite::Database* database_ = nullptr;  ///< The store's, if states are wanted.
  std::optional<StoredStates> files_;
  std::optional<StoredStates> partitions_;
  std::optional<FileMemory> memory_;
  RecordingDataset* recording_ = nullptr;
};

}  // namespace fireline
