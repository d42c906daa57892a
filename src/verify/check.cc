#include "fireline/check.h"

#include "core/error.h"
#include "engines/connect.h"
#include "store/trends.h"
#include "verify/compared_sources.h"
#include "verify/custom_conditions.h"
#include "verify/joined_history.h"
#include "verify/repository_use.h"
#include "verify/rows/row_outputs.h"
#include "verify/rows/row_work.h"
#include "verify/run_keeping.h"
#include "verify/source.h"
#include "verify/state_keeping.h"
#include "verify/suite_file.h"
#include "verify/suite_guard.h"
#include "verify/used_files.h"
#include "verify/verification.h"

namespace fireline {

namespace {

Result<Report> RunCheck(const CheckOptions& options, std::vector<std::string>* dry_run) {
  const std::optional<Dialect> dialect = FIRELINE_TRY(DialectOfEngine(options.engine));
  std::vector<std::string> suite_files;
  Suite suite = FIRELINE_TRY(ReadSuite(options, &suite_files));
  const std::vector<std::string> unused = ResolveReferences(suite, options, dialect.has_value());
  if (dialect) FIRELINE_TRY(GuardSuite(suite, *dialect, options));
  const RowWork row_work(options, suite);
  FIRELINE_TRY(row_work.CheckOptionsAgree(dry_run != nullptr));
  const bool marks_rows = dry_run == nullptr && row_work.IsWanted();
  std::unique_ptr<RunStore> store;
  StateKeeping states(options, store);
  const Source source = FIRELINE_TRY(states.Open({.read = suite.read,
                                                  .shows_cells = options.examples > 0,
                                                  .dry_run = dry_run,
                                                  .plan = suite.source_plan,
                                                  .plan_name = "data of " + suite.name,
                                                  .marks_rows = marks_rows}));
  const auto used = PathsUsed(options, suite, suite_files, PathOf(source, options));
  FIRELINE_TRY(CheckReportFiles(options.report_files, used));
  FIRELINE_TRY(CheckRowFolders(options, used, source));
  const RunKey key = WithSuitesKey(RunKeyOf(options, source), options, suite);
  const auto repository = FIRELINE_TRY(RepositoryUse::Open(options, suite, source, key));
  std::optional<JoinedHistory> history;
  if (!options.store.empty() && dry_run == nullptr) {
    if (!store) store = FIRELINE_TRY(OpenStoreOf(options));
    history.emplace(*store, key, repository->history());
  }
  const MetricHistory* past = history ? &*history : repository->history();
  const ComparedSources others(source, options,
                               {.shows_cells = options.examples > 0, .dry_run = dry_run});
  const VerificationOptions verification{.where = source.where,
                                         .now = source.now,
                                         .examples = options.examples,
                                         .history = past,
                                         .at = key.at,
                                         .others = &others,
                                         .settles_types = marks_rows};
  Report report = FIRELINE_TRY(Verify(suite, *source.dataset, verification));
  report.notes.append_range(unused);
  report.source = source.name;
  report.location = LocationOf(source, options);
  report.engine = source.engine;
  for (const SchemaColumn& column : source.dataset->schema().columns)
    report.columns.push_back(column.name);
  if (dry_run == nullptr) {
    FIRELINE_TRY(JudgeCustomConditions(options, past, report));
    FIRELINE_TRY(CheckNoTableIsReplaced(options, suite, source, others));
    FIRELINE_TRY(row_work.Do(source, report));
  }
  const Status in_repository = dry_run == nullptr ? repository->Keep(report) : Status{};
  const auto keep_run = [&]() -> Status {
    if (store) FIRELINE_TRY(KeepRun(*store, key, source.dataset->schema(), report));
    return {};
  };
  FIRELINE_TRY(states.Keep(report, keep_run));
  FIRELINE_TRY(in_repository);
  if (store && options.illustrate) {
    if (const Status added = AddTrends(*store, key, report); !added)
      report.notes.push_back("the history could not be drawn: " + added.error().message);
  }
  return report;
}

}  // namespace

Result<Report> Check(const CheckOptions& options) { return RunCheck(options, nullptr); }

Result<std::vector<std::string>> QueriesOfCheck(const CheckOptions& options) {
  std::vector<std::string> queries;
  for (const RuleResult& result : FIRELINE_TRY(RunCheck(options, &queries)).results) {
    // A query's answer is missing only because the query was not run.
    if (result.status == Verdict::kError && result.rule != "custom_sql")
      return EvaluationError("{}: {}", result.name, result.message);
  }
  return queries;
}

}  // namespace fireline
