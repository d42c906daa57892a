#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/schema.h"
#include "fireline/connection_options.h"
#include "store/runs.h"
#include "store/store_file.h"

namespace fireline {

struct SavedRun {
  std::int64_t id = 0;
  bool replaced = false;
  bool excluded = false;  ///< A replacement stays out of baselines if the run it replaced was.
};

/// The runs in a store: a file, or a server that has one. Each call is one transaction. Not
/// thread-safe: open one for each thread. Lists are oldest first.
class RunStore {
 public:
  virtual ~RunStore() = default;

  /// Replaces any run of the same key.
  virtual Result<SavedRun> Save(const RunKey& key, const Report& report,
                                const std::vector<StoredColumn>& columns) = 0;
  /// Fails, and changes none, if one of the runs is not there.
  virtual Status SetExcluded(std::span<const std::int64_t> runs, bool excluded) = 0;
  /// Removes runs, and says which.
  virtual Result<std::vector<RunSummary>> Remove(const RunFilter& filter) = 0;

  virtual Result<std::vector<std::string>> Datasets() = 0;
  virtual Result<std::vector<RunSummary>> List(const RunFilter& filter) = 0;
  virtual Result<StoredRun> Load(std::int64_t run) = 0;
  /// Each metric that any of the runs has, as the newest of them has it.
  virtual Result<std::vector<Metric>> Metrics(const RunFilter& filter) = 0;
  /// A point for each run that has a metric of the same identity.
  virtual Result<std::vector<MetricPoint>> Series(const Metric& metric,
                                                  const RunFilter& filter) = 0;

  /// Saving a write again changes nothing. A job's oldest runs make way for new ones.
  virtual Status SaveLineage(std::span<const StoredWrite> writes) = 0;
  /// For each job and output, the writes of its last run before `at`, or else of its last run.
  virtual Result<std::vector<StoredWrite>> Lineage(std::optional<std::int64_t> at) = 0;

  /// In a file, these make the calls of `work` one transaction. A server takes them one by one.
  virtual Status Read(const std::function<Status()>& work) { return work(); }
  virtual Status Write(const std::function<Status()>& work) { return work(); }
};

/// Whether a store's name is a server's URL and not a file's path.
bool IsStoreUrl(std::string_view location);

Result<std::unique_ptr<RunStore>> OpenRunStore(const std::string& location, StoreAccess access,
                                               const ConnectionOptions& connection,
                                               const std::stop_token& stop = {});

Status CheckRunKey(const RunKey& key);

std::vector<StoredColumn> StoredColumnsOf(const Schema& schema);

/// What a baseline takes a value for; none if it is neither a number, a time nor a truth value.
std::optional<double> NumberOf(const Value& value);

}  // namespace fireline
