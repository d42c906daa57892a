#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/schema.h"
#include "store/runs.h"
#include "store/store_file.h"

namespace fireline {

struct SavedRun {
  std::int64_t id = 0;
  bool replaced = false;
  bool excluded = false;  ///< A replacement stays out of baselines if the run it replaced was.
};

/// The runs in a store file. Each call is one transaction, and any number of processes may have
/// the file open. Not thread-safe: open one for each thread. Lists are oldest first.
class RunStore {
 public:
  static Result<RunStore> Open(const std::string& path, StoreAccess access);

  /// For the file's other tables, and to make several calls one transaction.
  sqlite::Database& database() { return database_; }

  /// Replaces any run of the same key.
  Result<SavedRun> Save(const RunKey& key, const Report& report, const Schema& schema = {});
  /// Fails, and changes none, if one of the runs is not there.
  Status SetExcluded(std::span<const std::int64_t> runs, bool excluded);
  /// Removes runs, and says which.
  Result<std::vector<RunSummary>> Remove(const RunFilter& filter);

  Result<std::vector<std::string>> Datasets();
  Result<std::vector<RunSummary>> List(const RunFilter& filter = {});
  Result<StoredRun> Load(std::int64_t run);
  /// Each metric that any of the runs has, as the newest of them has it.
  Result<std::vector<Metric>> Metrics(const RunFilter& filter);
  /// A point for each run that has a metric of the same identity.
  Result<std::vector<MetricPoint>> Series(const Metric& metric, const RunFilter& filter);

 private:
  explicit RunStore(sqlite::Database database) : database_(std::move(database)) {}

  [[nodiscard]] std::unexpected<Error> NoSuchRun(std::int64_t run) const;

  sqlite::Database database_;
};

/// What a baseline takes a value for; none if it is neither a number, a time nor a truth value.
std::optional<double> NumberOf(const Value& value);

}  // namespace fireline
