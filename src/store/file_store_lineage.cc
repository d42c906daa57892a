#include <limits>

#include "core/error.h"
#include "store/file_store.h"
#include "store/select_all.h"

namespace fireline {
namespace {

constexpr std::int64_t kRunsKeptOfAJob = 30;

Result<StoredWrite> WriteIn(const sqlite::Row& row) {
  return StoredWrite{row.Text(0), row.Text(1), row.Text(2), row.Integer(3), row.Text(4)};
}

}  // namespace

Status FileStore::SaveLineage(std::span<const StoredWrite> writes) {
  // A stream writes the same thing for ever, which is one row with a later time.
  constexpr std::string_view kSave =
      "INSERT INTO lineage VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, "
      "excluded.at)";
  constexpr std::string_view kForget = R"sql(
    DELETE FROM lineage WHERE job = ?1 AND output = ?2 AND run NOT IN (
      SELECT run FROM lineage WHERE job = ?1 AND output = ?2
      GROUP BY run ORDER BY max(at) DESC LIMIT ?3))sql";
  return database_.Write([&]() -> Status {
    for (const StoredWrite& write : writes) {
      FIRELINE_TRY(
          database_.Run(kSave, {write.job, write.output, write.run, write.at, write.details}));
      FIRELINE_TRY(database_.Run(kForget, {write.job, write.output, kRunsKeptOfAJob}));
    }
    return {};
  });
}

Result<std::vector<StoredWrite>> FileStore::Lineage(std::optional<std::int64_t> at) {
  constexpr std::string_view kSql = R"sql(
    SELECT job, output, run, at, details FROM (
      SELECT *, first_value(run) OVER (PARTITION BY job, output ORDER BY at <= ?1 DESC, at DESC) AS chosen
      FROM lineage)
    WHERE run = chosen ORDER BY at, job, output, details)sql";
  return SelectAll(database_, kSql, {at.value_or(std::numeric_limits<std::int64_t>::max())},
                   WriteIn);
}

}  // namespace fireline
