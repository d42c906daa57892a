#include "sync/sync.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/connect.h"
#include "engines/sql/embedded_query.h"
#include "expr/guard.h"
#include "expr/token_outline.h"
#include "sync/column_fit.h"

namespace fireline::sync {
namespace {

/// Others merge rows, drop repeated blocks or deliver later, so their count proves nothing.
bool KeepsEveryRow(std::string_view engine) {
  static constexpr auto kEngines =
      std::to_array<std::string_view>({"MergeTree", "Memory", "Log", "TinyLog", "StripeLog"});
  return std::ranges::contains(kEngines, engine.substr(0, engine.find('(')));
}

/// Once every row is written, Spark reads the table's types, and fails on UInt64, UUID or Array.
bool IsOnlyAnUnknownType(const Error& error) {
  return error.message.starts_with("[UNRECOGNIZED_SQL_TYPE]") ||
         error.message.starts_with("Unsupported type ");
}

Result<std::string> FilteredQuery(const std::string& table, const std::string& where) {
  if (where.empty()) return "SELECT * FROM " + table;
  std::string query = fmt::format("SELECT * FROM {} WHERE ({}\n)", table, where);
  FIRELINE_TRY(CheckReadOnly(query, Dialect::kSpark));
  if (!TokenOutline(FIRELINE_TRY(Tokenize(where))).IsBalanced())
    return UsageError("the brackets of --where do not pair up");
  return query;
}

std::string WithTasks(std::int64_t tasks, const Fit& fit, const std::string& query) {
  return fmt::format("SELECT /*+ {}({}) */ {} FROM ({})", tasks == 1 ? "COALESCE" : "REPARTITION",
                     tasks, fmt::join(fit.selections, ", "), query);
}

}  // namespace

Sync::Sync(SyncOptions options, std::string filtered_query, Target target, TableDesign design)
    : options_(std::move(options)),
      filtered_query_(std::move(filtered_query)),
      target_(std::move(target)),
      design_(std::move(design)) {}

Result<Sync> Sync::Plan(SyncOptions options) {
  if (!options.remote.starts_with("sc://"))
    return UsageError("sync needs Spark: --remote must be sc://HOST:PORT");
  const std::vector<std::string> source = FIRELINE_TRY(SplitTableName(options.source));
  std::vector<std::string> name = {source.back()};
  if (!options.target.empty()) name = FIRELINE_TRY(SplitTableName(options.target));
  if (name.size() > 2) return UsageError("--target takes DB.TABLE, not {}", Quoted(options.target));
  options.target = fmt::to_string(fmt::join(name, "."));
  std::string query =
      FIRELINE_TRY(FilteredQuery(TableNameSql(source, Dialect::kSpark), options.where));
  TableDesign design = FIRELINE_TRY(TableDesign::Parse(options.table_engine, options.order_by));
  Target target(options.jdbc_url, options.driver, std::move(name));
  return Sync(std::move(options), std::move(query), std::move(target), std::move(design));
}

Status Sync::Run(const SyncObserver& observe, const std::stop_token& stop) const {
  const auto spark = FIRELINE_TRY(Connect(options_.remote, options_.connection, stop));
  const TargetFacts facts = FIRELINE_TRY(target_.Inspect(*spark));
  if (!facts.engine) FIRELINE_TRY(design_.RequireKeyIfMerging());
  const std::string query =
      filtered_query_ + (options_.limit > 0 ? fmt::format(" LIMIT {}", options_.limit) : "");
  const Fit fit = FIRELINE_TRY(FitColumns(*spark, query, facts, design_));

  SyncProgress progress{.source_rows = fit.rows};
  const auto warn = [&](const std::string& warning) {
    progress.warnings.push_back(warning);
    observe("warning: " + warning, progress);
  };
  std::vector<std::string> schema;
  for (const TargetColumn& column : fit.columns) schema.push_back(column.name + ' ' + column.type);
  observe(fmt::format("{} has {}: {}", options_.source, Counted(fit.rows, "row"),
                      fmt::join(schema, ", ")),
          progress);
  std::ranges::for_each(fit.warnings, warn);
  if (!facts.engine) {
    progress.ddl = design_.CreateTable(target_.NameSql(), fit.columns, facts.is_old_server);
    observe(progress.ddl, progress);
    FIRELINE_TRY(target_.Execute(*spark, progress.ddl));
  }

  const std::int64_t before = FIRELINE_TRY(target_.CountRows(*spark));
  progress.partitions = fit.rows >= options_.parallel_from ? options_.partitions : 1;
  observe(fmt::format("writing in {} to {}, which has {}", Counted(*progress.partitions, "task"),
                      options_.target, Counted(before, "row")),
          progress);
  Status written =
      target_.Append(*spark, WithTasks(*progress.partitions, fit, query), options_.batch_size);
  const Result<std::int64_t> after = written ? target_.CountRows(*spark) : CountAfterFailure();
  if (after) progress.written_rows = *after - before;
  if (!written && IsOnlyAnUnknownType(written.error()) &&
      (progress.written_rows > 0 || fit.rows == 0))
    written = {};
  const std::string left =
      after ? fmt::format("{} gained {} of the source's {}, and now has {}", options_.target,
                          Counted(*after - before, "row"), WithCommas(fit.rows), WithCommas(*after))
            : fmt::format("{} had {} and may have gained some; it cannot be counted: {}",
                          options_.target, Counted(before, "row"), after.error().message);
  observe(left, progress);
  if (!written) return Fail(written.error().kind, "{}; {}", written.error().message, left);
  if (!after) return EvaluationError("{}", left);
  if (progress.written_rows == fit.rows) return {};
  const std::string engine = facts.engine.value_or(options_.table_engine);
  if (KeepsEveryRow(engine)) {
    return EvaluationError("{}: a task was retried, the source changed, or another job wrote too",
                           left);
  }
  warn(fmt::format("the counts differ, but {} need not keep every row", engine));
  return {};
}

/// In a session of its own, since the sync's may be lost or told to stop.
Result<std::int64_t> Sync::CountAfterFailure() const {
  return target_.CountRows(*FIRELINE_TRY(Connect(options_.remote, options_.connection, {})));
}

}  // namespace fireline::sync
