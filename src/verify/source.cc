#include "verify/source.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/ranges.h>

#include <sched.h>

#include "core/clock.h"
#include "core/error.h"
#include "core/secrets.h"
#include "engines/connect.h"
#include "engines/local/local_dataset.h"
#include "engines/local/scan/spill_file.h"
#include "engines/sql/embedded_query.h"
#include "engines/sql/source/sources.h"
#include "engines/sql/sql_dataset.h"
#include "expr/guard.h"
#include "expr/parser.h"
#include "formats/deequ/plan_guard.h"
#include "formats/read_settings.h"

namespace fireline {
namespace {

/// The cores that this process may use, which in a container may be fewer than the machine's.
int UsableCores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Result<ExprPtr> ParseWhere(const SourceOptions& options) {
  if (options.where.empty()) return nullptr;
  Result<ExprPtr> where = ParseExpression(options.where, options.parameters);
  if (where) return where;
  const bool refused = where.error().kind == ErrorKind::kRefused;
  return Fail(refused ? ErrorKind::kRefused : ErrorKind::kUsage, "--where: {}",
              where.error().message);
}

Status OpenLocally(const SourceOptions& options, const SourceUse& use, Source& source) {
  if (use.dry_run != nullptr)
    return UsageError("the local engine runs no SQL; --show-sql needs a Spark or Trino engine");
  if (!options.query.empty())
    return UsageError("--query needs a Spark or Trino engine; for files, use --where");
  const TableOptions table{Overlay(use.read, options.read),
                           options.threads > 0 ? options.threads : UsableCores(), use.shows_cells};
  source.engine = "local";
  source.dataset = FIRELINE_TRY(
      OpenLocalDataset(options.data ? source.name : options.source,
                       {table, source.where, source.now, options.parameters, options.use_footers,
                        options.on_progress, options.stop, use.file_memory, use.marks_rows,
                        use.row_limit, options.data, MakeSpillFile(options.memory)}));
  return {};
}

Result<std::unique_ptr<SqlSession>> SessionOf(const SourceOptions& options) {
  if (options.own_session) return options.own_session();
  return Connect(options.engine, options.connection, options.stop);
}

Status OpenOnServer(const SourceOptions& options, const SourceUse& use, Dialect dialect,
                    Source& source) {
  if (source.where) FIRELINE_TRY(CheckCalls(source.where));
  const std::string query =
      options.query.empty()
          ? ""
          : FIRELINE_TRY(EmbedQuery(options.query, dialect, options.parameters, source.now));
  source.engine = dialect == Dialect::kSpark ? "spark" : "trino";
  source.session = FIRELINE_TRY(SessionOf(options));
  SqlSession& session = *source.session;
  Relation relation = FIRELINE_TRY(
      query.empty() ? DescribeSource(session, options.source, Overlay(use.read, options.read))
                    : Relation::DescribeQuery(session, query));
  source.dataset =
      MakeSqlDataset(session, std::move(relation),
                     {options.parameters, source.now, use.shows_cells, use.dry_run, options.stop});
  return {};
}

Status OpenPlan(const SourceOptions& options, const SourceUse& use, Source& source) {
  if (source.where) FIRELINE_TRY(CheckCalls(source.where));
  const std::string plan = FIRELINE_TRY(GuardPlan(use.plan));
  source.name = use.plan_name;
  source.engine = "spark";
  source.session = FIRELINE_TRY(SessionOf(options));
  SqlSession& session = *source.session;
  const Result<std::string> view = session.NamePlan(plan);
  if (!view && view.error().kind == ErrorKind::kEvaluation)
    return SourceError("the suite's data plan: {}", view.error().message);
  Relation relation =
      FIRELINE_TRY(Relation::DescribeQuery(session, "SELECT * FROM " + FIRELINE_TRY(view)));
  source.dataset =
      MakeSqlDataset(session, std::move(relation),
                     {options.parameters, source.now, use.shows_cells, use.dry_run, options.stop});
  return {};
}

}  // namespace

std::string PathOf(const Source& source, const SourceOptions& options) {
  return !source.session || IsPath(options.source) ? options.source : "";
}

std::string LocationOf(const Source& source, const SourceOptions& options) {
  const std::string path = PathOf(source, options);
  if (path.empty())
    return fmt::to_string(fmt::join(SplitTableName(options.source).value_or({}), "."));
  std::error_code unknown;
  return source.session || path.contains("://")
             ? WithoutCredentials(path)
             : std::filesystem::absolute(path, unknown).lexically_normal().string();
}

Result<Source> OpenSource(const SourceOptions& options, const SourceUse& use) {
  const auto given = std::ranges::count(
      std::array{!options.source.empty(), !options.query.empty(), options.data != nullptr}, true);
  const bool from_plan = given == 0 && !use.plan.empty();
  if (!from_plan && given != 1) return UsageError("give either a SOURCE or --query");
  const std::optional<Dialect> dialect = FIRELINE_TRY(DialectOfEngine(options.engine));
  if (options.data && dialect) return UsageError("a table in memory needs the local engine");
  Source source;
  source.name = options.name.empty() ? options.source + options.query : options.name;
  source.where = FIRELINE_TRY(ParseWhere(options));
  source.now = options.now.value_or(MicrosNow());
  if (from_plan) {
    if (dialect != Dialect::kSpark)
      return UsageError(
          "the suite's data is a Spark plan; give --engine sc://HOST:PORT, or a SOURCE");
    FIRELINE_TRY(OpenPlan(options, use, source));
    return source;
  }
  FIRELINE_TRY(dialect ? OpenOnServer(options, use, *dialect, source)
                       : OpenLocally(options, use, source));
  return source;
}

}  // namespace fireline
