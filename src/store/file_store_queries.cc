#include <algorithm>
#include <limits>

#include "core/error.h"
#include "rules/metric_identity.h"
#include "store/file_store.h"
#include "store/select_all.h"
#include "store/stored_json.h"

// The reading half of `FileStore`.

namespace fireline {
namespace {

/// A filter as SQL over `runs r`, which takes the first five arguments of its statement.
class RunCondition {
 public:
  explicit RunCondition(const RunFilter& filter)
      : filter_(filter), tags_(EncodeTags(filter.tags)) {}

  [[nodiscard]] std::string Sql() const {
    return fmt::format(
        "{} AND r.at BETWEEN ?2 AND ?3 AND r.excluded <= ?4 AND (?5 = '{{}}' OR NOT EXISTS ("
        "SELECT key, value FROM json_each(?5) EXCEPT SELECT key, value FROM json_each(r.tags)))",
        filter_.dataset ? "r.dataset = ?1" : "?1 IS NULL");
  }

  /// The sixth is the filter's `LIMIT`.
  [[nodiscard]] sqlite::Arguments Arguments(const sqlite::Arguments& more = {}) const {
    using Limits = std::numeric_limits<std::int64_t>;
    sqlite::Arguments arguments = {sqlite::OrNull(filter_.dataset),
                                   filter_.from.value_or(Limits::min()),
                                   filter_.to.value_or(Limits::max()),
                                   std::int64_t{filter_.with_excluded},
                                   tags_,
                                   filter_.last.value_or(-1)};
    arguments.append_range(more);
    return arguments;
  }

 private:
  const RunFilter& filter_;
  std::string tags_;
};

constexpr std::string_view kSelectSummaries = R"sql(
  SELECT r.id, r.dataset, r.at, r.tags, r.status, r.suite, r.source, r.engine, r.rows, r.excluded,
         sum(v.status = 'pass'), sum(v.status = 'fail' AND v.severity = 'error'),
         sum(v.status = 'fail' AND v.severity = 'warning'), sum(v.status = 'error'),
         sum(v.status = 'skipped'), r.notes, r.location
  FROM runs r LEFT JOIN results v ON v.run = r.id)sql";

Result<RunSummary> SummaryIn(const sqlite::Row& row) {
  return RunSummary{
      row.Integer(0),
      {row.Text(1), row.Integer(2), FIRELINE_TRY(DecodeTags(row.Text(3)))},
      FIRELINE_TRY(DecodeName(row.Text(4), RunStatus::kError)),
      row.Text(5),
      row.Text(6),
      row.Text(7),
      row.Integer(8),
      row.Integer(9) != 0,
      {row.Integer(10), row.Integer(11), row.Integer(12), row.Integer(13), row.Integer(14)},
      row.Text(16)};
}

Result<std::optional<Value>> ValueIn(const sqlite::Row& row, int column) {
  if (row.IsNull(column)) return std::nullopt;
  return DecodeStoredValue(row.Text(column));
}

constexpr std::string_view kMetricColumns =
    "m.entity, m.instance, m.name, m.value, m.error, m.condition, m.group_value, m.variant, "
    "m.group_id";

Result<Metric> MetricIn(const sqlite::Row& row) {
  return Metric{.entity = row.Text(0),
                .instance = row.Text(1),
                .name = row.Text(2),
                .value = FIRELINE_TRY(ValueIn(row, 3)),
                .error = row.Text(4),
                .where = row.Text(5),
                .group = FIRELINE_TRY(ValueIn(row, 6)),
                .variant = row.Text(7),
                .group_id = row.Text(8)};
}

Result<RuleResult> ResultIn(const sqlite::Row& row) {
  RuleResult result = FIRELINE_TRY(DecodeResultDetails(row.Text(4)));
  result.id = row.Text(0);
  result.name = row.Text(1);
  result.severity = FIRELINE_TRY(DecodeName(row.Text(2), Severity::kWarning));
  result.status = FIRELINE_TRY(DecodeName(row.Text(3), Verdict::kSkipped));
  return result;
}

Result<StoredColumn> ColumnIn(const sqlite::Row& row) {
  return StoredColumn{row.Text(0), row.Text(1)};
}

Result<MetricPoint> PointIn(const sqlite::Row& row) {
  return MetricPoint{row.Integer(0), row.Integer(1), row.Integer(2) != 0,
                     FIRELINE_TRY(ValueIn(row, 3)), row.Text(4)};
}

Result<std::string> TextIn(const sqlite::Row& row) { return row.Text(0); }

Result<StoredRun> RunIn(const sqlite::Row& row) {
  const RunSummary summary = FIRELINE_TRY(SummaryIn(row));
  return StoredRun{summary,
                   {.status = summary.status,
                    .suite = summary.suite,
                    .source = summary.source,
                    .location = summary.location,
                    .engine = summary.engine,
                    .rows = summary.rows,
                    .notes = FIRELINE_TRY(DecodeNotes(row.Text(15)))}};
}

}  // namespace

Result<std::vector<std::string>> FileStore::Datasets() {
  return SelectAll(database_, "SELECT DISTINCT dataset FROM runs ORDER BY 1", {}, TextIn);
}

Result<std::vector<RunSummary>> FileStore::List(const RunFilter& filter) {
  const RunCondition condition(filter);
  const std::string sql = fmt::format(
      "{} WHERE r.id IN (SELECT id FROM runs r WHERE {} ORDER BY at DESC, id DESC LIMIT ?6) "
      "GROUP BY r.id ORDER BY r.at, r.id",
      kSelectSummaries, condition.Sql());
  return SelectAll(database_, sql, condition.Arguments(), SummaryIn);
}

Result<std::vector<RunSummary>> FileStore::Newest() {
  const std::string sql = fmt::format(
      "{} WHERE r.id IN (SELECT id FROM (SELECT id, max(at) FROM runs GROUP BY dataset, suite)) "
      "GROUP BY r.id ORDER BY r.at, r.id",
      kSelectSummaries);
  return SelectAll(database_, sql, {}, SummaryIn);
}

Result<StoredRun> FileStore::Load(std::int64_t run) {
  StoredRun stored;
  FIRELINE_TRY(database_.Read([&]() -> Status {
    const std::vector<StoredRun> found = FIRELINE_TRY(SelectAll(
        database_, fmt::format("{} WHERE r.id = ? GROUP BY r.id", kSelectSummaries), {run}, RunIn));
    if (found.empty()) return NoSuchRun(run);
    stored = found.front();
    const auto select = [&](std::string_view columns, std::string_view table, auto item_in) {
      return SelectAll(
          database_,
          fmt::format("SELECT {} FROM {} WHERE run = ? ORDER BY position", columns, table), {run},
          item_in);
    };
    stored.columns = FIRELINE_TRY(select("name, type", "run_columns", ColumnIn));
    stored.report.results =
        FIRELINE_TRY(select("rule_id, name, severity, status, details", "results", ResultIn));
    stored.report.metrics = FIRELINE_TRY(select(kMetricColumns, "metrics m", MetricIn));
    return {};
  }));
  return stored;
}

Result<std::vector<Metric>> FileStore::Metrics(const RunFilter& filter) {
  const RunCondition condition(filter);
  // Beside `max`, SQLite takes the other columns from the row that has the maximum.
  const std::string sql = fmt::format(
      "SELECT {}, max(r.at) AS newest "
      "FROM (SELECT id, at FROM runs r WHERE {} ORDER BY at DESC, id DESC LIMIT ?6) r "
      "JOIN metrics m ON m.run = r.id "
      "GROUP BY m.name, m.instance, m.group_id, m.entity, m.condition, m.variant "
      "ORDER BY newest DESC, m.position",
      kMetricColumns, condition.Sql());
  return SelectAll(database_, sql, condition.Arguments(), MetricIn);
}

Result<std::vector<MetricPoint>> FileStore::Series(const Metric& metric, const RunFilter& filter) {
  const RunCondition condition(filter);
  // `CROSS JOIN` makes the dataset's runs the outer loop, with one look-up in each.
  const std::string sql = fmt::format(
      "SELECT r.id, r.at, r.excluded, m.value, m.error, min(m.value IS NULL) "
      "FROM runs r CROSS JOIN metrics m INDEXED BY metrics_by_name ON m.run = r.id "
      "WHERE {} AND m.name = ?7 AND m.instance = ?8 AND m.group_id = ?9 AND m.entity = ?10 "
      "AND m.condition = ?11 AND m.variant = ?12 "
      "GROUP BY r.at, r.id ORDER BY r.at DESC, r.id DESC LIMIT ?6",
      condition.Sql());
  const std::string group = GroupIdOf(metric);
  std::vector<MetricPoint> points =
      FIRELINE_TRY(SelectAll(database_, sql,
                             condition.Arguments({metric.name, metric.instance, group,
                                                  metric.entity, metric.where, metric.variant}),
                             PointIn));
  std::ranges::reverse(points);
  return points;
}

}  // namespace fireline
