#pragma once

#include <utility>

#include "store/run_store.h"

namespace fireline {

/// The runs in a store file, which any number of processes may have open.
class FileStore final : public RunStore {
 public:
  static Result<FileStore> Open(const std::string& path, StoreAccess access);

  /// For the file's other tables.
  sqlite::Database& database() { return database_; }

  Result<SavedRun> Save(const RunKey& key, const Report& report,
                        const std::vector<StoredColumn>& columns) override;
  Status SetExcluded(std::span<const std::int64_t> runs, bool excluded) override;
  Result<std::vector<RunSummary>> Remove(const RunFilter& filter) override;

  Result<std::vector<std::string>> Datasets() override;
  Result<std::vector<RunSummary>> List(const RunFilter& filter) override;
  Result<StoredRun> Load(std::int64_t run) override;
  Result<std::vector<Metric>> Metrics(const RunFilter& filter) override;
  Result<std::vector<MetricPoint>> Series(const Metric& metric, const RunFilter& filter) override;
  Status SaveLineage(std::span<const StoredWrite> writes) override;
  Result<std::vector<StoredWrite>> Lineage(std::optional<std::int64_t> at) override;
  /// The newest run of each suite on each dataset.
  Result<std::vector<RunSummary>> Newest();

  Status Read(const std::function<Status()>& work) override { return database_.Read(work); }
  Status Write(const std::function<Status()>& work) override { return database_.Write(work); }

 private:
  explicit FileStore(sqlite::Database database) : database_(std::move(database)) {}

  [[nodiscard]] std::unexpected<Error> NoSuchRun(std::int64_t run) const;

  sqlite::Database database_;
};

}  // namespace fireline
