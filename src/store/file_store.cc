#include "store/file_store.h"

#include "core/error.h"
#include "rules/metric_identity.h"
#include "store/stored_json.h"

// The writing half of `FileStore`; file_store_queries.cc has the reading half.

namespace fireline {
namespace {

using sqlite::OrNull;

Status InsertColumns(sqlite::Database& database, std::int64_t run,
                     const std::vector<StoredColumn>& columns) {
  for (std::int64_t position = 0; const StoredColumn& column : columns) {
    FIRELINE_TRY(database.Run("INSERT INTO run_columns VALUES (?, ?, ?, ?)",
                              {run, position++, column.name, column.type}));
  }
  return {};
}

Status InsertResults(sqlite::Database& database, std::int64_t run, const Report& report) {
  for (std::int64_t position = 0; const RuleResult& result : report.results) {
    FIRELINE_TRY(database.Run("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)",
                              {run, position++, result.id, result.name, ToString(result.severity),
                               ToString(result.status), EncodeResultDetails(result)}));
  }
  return {};
}

Status InsertMetrics(sqlite::Database& database, std::int64_t run, const Report& report) {
  for (std::int64_t position = 0; const Metric& metric : report.metrics) {
    FIRELINE_TRY(database.Run(
        "INSERT INTO metrics VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {run, position++, metric.entity, metric.instance, metric.name, metric.where, metric.variant,
         GroupIdOf(metric), OrNull(metric.group.transform(EncodeStoredValue)),
         OrNull(metric.value.transform(EncodeStoredValue)), OrNull(metric.value.and_then(NumberOf)),
         metric.error}));
  }
  return {};
}

}  // namespace

Result<FileStore> FileStore::Open(const std::string& path, StoreAccess access) {
  return FileStore(FIRELINE_TRY(OpenStoreFile(path, access)));
}

Result<SavedRun> FileStore::Save(const RunKey& key, const Report& report,
                                 const std::vector<StoredColumn>& columns) {
  FIRELINE_TRY(CheckRunKey(key));
  const std::string tags = EncodeTags(key.tags);
  SavedRun saved;
  FIRELINE_TRY(database_.Write([&]() -> Status {
    FIRELINE_TRY(database_.Run(
        "DELETE FROM runs WHERE dataset = ? AND at = ? AND tags = ? RETURNING id, excluded",
        {key.dataset, key.at, tags}, [&](const sqlite::Row& row) -> Status {
          saved = {.id = row.Integer(0), .replaced = true, .excluded = row.Integer(1) != 0};
          return {};
        }));
    saved.id = *FIRELINE_TRY(database_.Integer(
        "INSERT INTO runs VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        {saved.id, key.dataset, key.at, tags, ToString(report.status), report.suite, report.source,
         report.engine, report.rows, EncodeNotes(report.notes), std::int64_t{saved.excluded},
         report.location}));
    FIRELINE_TRY(InsertColumns(database_, saved.id, columns));
    FIRELINE_TRY(InsertResults(database_, saved.id, report));
    return InsertMetrics(database_, saved.id, report);
  }));
  return saved;
}

Status FileStore::SetExcluded(std::span<const std::int64_t> runs, bool excluded) {
  return database_.Write([&]() -> Status {
    for (const std::int64_t run : runs) {
      if (!FIRELINE_TRY(database_.Integer("UPDATE runs SET excluded = ? WHERE id = ? RETURNING id",
                                          {std::int64_t{excluded}, run}))) {
        return NoSuchRun(run);
      }
    }
    return {};
  });
}

Result<std::vector<RunSummary>> FileStore::Remove(const RunFilter& filter) {
  std::vector<RunSummary> runs;
  FIRELINE_TRY(database_.Write([&]() -> Status {
    runs = FIRELINE_TRY(List(filter));
    for (const RunSummary& run : runs)
      FIRELINE_TRY(database_.Run("DELETE FROM runs WHERE id = ?", {run.id}));
    return {};
  }));
  return runs;
}

std::unexpected<Error> FileStore::NoSuchRun(std::int64_t run) const {
  return UsageError("the store {} has no run {}", database_.path(), run);
}

}  // namespace fireline
