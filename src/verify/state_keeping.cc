#include "verify/state_keeping.h"

#include <utility>

#include <fmt/ranges.h>

#include "core/clock.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/connect.h"
#include "store/file_store.h"
#include "verify/run_keeping.h"

namespace fireline {

bool StateKeeping::IsWanted() const {
  return options_.incremental || !options_.save_states.empty() || !options_.from_states.empty();
}

Status StateKeeping::CheckOptionsAgree(const SourceUse& use) const {
  const bool merges = !options_.from_states.empty();
  const bool by_name = merges || !options_.save_states.empty();
  const char* flag = merges ? "--from-states" : by_name ? "--save-states" : "--incremental";
  const bool is_local = !FIRELINE_TRY(DialectOfEngine(options_.engine));
  if (options_.store.empty()) return UsageError("{} needs --store, where states are kept", flag);
  if (IsStoreUrl(options_.store))
    return UsageError("{} needs a --store that is a file, since a server keeps no states", flag);
  if (by_name && options_.dataset.empty())
    return UsageError("{} needs --dataset, which ties the partitions together", flag);
  if (use.dry_run != nullptr) return UsageError("--show-sql runs nothing, so it takes no {}", flag);
  if (options_.incremental && options_.data)
    return UsageError("an incremental check is for files, not for a table in memory");
  if (options_.incremental && !is_local) {
    return UsageError(
        "--incremental is for local files; on a server, use --save-states and --from-states");
  }
  const bool reads_rows = !is_local || !options_.source.empty() || !options_.query.empty() ||
                          !options_.where.empty() || !options_.save_states.empty() ||
                          options_.incremental;
  if (merges && reads_rows) {
    return UsageError(
        "--from-states reads no rows, so it takes no SOURCE, --query, --where, --engine, "
        "--incremental or --save-states");
  }
  return {};
}

Result<Source> StateKeeping::Open(SourceUse use) {
  if (!IsWanted()) return OpenSource(options_, use);
  FIRELINE_TRY(CheckOptionsAgree(use));
  const bool merges = !options_.from_states.empty();
  auto file = std::make_unique<FileStore>(FIRELINE_TRY(
      FileStore::Open(options_.store, merges ? StoreAccess::kExisting : StoreAccess::kCreate)));
  database_ = &file->database();
  store_ = std::move(file);
  partitions_.emplace(*database_, StoredStates::Kind::kPartition, options_.dataset);
  if (merges) return OpenPartitions();

  if (options_.incremental) {
    const RunKey key = RunKeyOf(options_, {.name = options_.source, .engine = "local"});
    use.file_memory =
        &memory_.emplace(files_.emplace(*database_, StoredStates::Kind::kFile, key.dataset));
  }
  Source source = FIRELINE_TRY(OpenSource(options_, use));
  if (!options_.save_states.empty()) {
    auto recording = std::make_unique<RecordingDataset>(std::move(source.dataset),
                                                        source.engine != "local", use.shows_cells);
    recording_ = recording.get();
    source.dataset = std::move(recording);
  }
  return source;
}

Result<Source> StateKeeping::OpenPartitions() {
  // Until `Keep`, no other run can replace a partition and so remove its attachments.
  FIRELINE_TRY(database_->Script("BEGIN"));
  return Source{.name = fmt::format("states of {}", fmt::join(options_.from_states, " ")),
                .engine = "local",
                .now = options_.now.value_or(MicrosNow()),
                .dataset = FIRELINE_TRY(OpenSavedPartitions(*partitions_, options_.from_states))};
}

Status StateKeeping::Keep(Report& report, const std::function<Status()>& keep_run) {
  if (!IsWanted()) return keep_run();
  sqlite::Database& database = *database_;
  if (!options_.from_states.empty()) return database.Script("COMMIT").and_then(keep_run);

  if (memory_) report.notes.append_range(memory_->Notes());
  if (recording_ != nullptr)
    report.notes.push_back("saved the states of partition " + Quoted(options_.save_states));
  const Status kept = database.Write([&]() -> Status {
    if (memory_) FIRELINE_TRY(memory_->Save());
    if (recording_ != nullptr) FIRELINE_TRY(recording_->SaveAs(options_.save_states, *partitions_));
    return keep_run();
  });
  // What cannot be swept now is swept by a later run.
  std::ignore = SweepStateFiles(database);
  return kept;
}

}  // namespace fireline
