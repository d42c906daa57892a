#include "fireline/check.h"

#include <sched.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>

#include <fstream>

#include "core/error.h"
#include "engines/connect.h"
#include "engines/local/local_dataset.h"
#include "engines/sql/embedded_query.h"
#include "engines/sql/source/sources.h"
#include "engines/sql/sql_dataset.h"
#include "expr/guard.h"
#include "expr/parser.h"
#include "formats/read_settings.h"
#include "formats/suite_loader.h"
#include "rules/judge.h"
#include "verify/verification.h"

namespace fireline {
namespace {

Result<std::string> ReadSuiteFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 16> block{}; file && text.size() <= kMaxSuiteBytes;) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (text.size() > kMaxSuiteBytes)
    return UsageError("the suite {} is over {} MiB", path, kMaxSuiteBytes >> 20);
  if (!file.eof()) return UsageError("cannot read the suite {}: {}", path, std::strerror(errno));
  return text;
}

/// The cores that this process may use, which in a container may be fewer than the machine's.
int UsableCores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::int64_t MicrosNow() {
  const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(since_1970).count();
}

Result<ExprPtr> ParseWhere(const CheckOptions& options) {
  if (options.where.empty()) return nullptr;
  Result<ExprPtr> where = ParseExpression(options.where, options.parameters);
  if (where) return where;
  const bool refused = where.error().kind == ErrorKind::kRefused;
  return Fail(refused ? ErrorKind::kRefused : ErrorKind::kUsage, "--where: {}",
              where.error().message);
}

/// All of a suite's SQL passes the guard before a server hears of any.
Status GuardSuite(const Suite& suite, Dialect dialect, const CheckOptions& options) {
  for (const auto& entry : suite.entries) {
    const Rule* rule = std::get_if<Rule>(&entry);
    for (const Rule& each :
         rule != nullptr ? std::span(rule, 1) : std::span(std::get<EachBlock>(entry).rules)) {
      std::vector<Status> checks;
      for (const Sql* sql : ExpressionsOf(each)) checks.push_back(sql->tree.and_then(CheckCalls));
      if (const auto* metric = std::get_if<MetricRule>(&each.body);
          metric != nullptr && metric->arguments.Has("sql")) {
        checks.push_back(EmbedQuery(metric->arguments.Text("sql"), dialect, options.parameters, 0)
                             .transform([](const std::string&) {}));
      }
      for (const Status& check : checks) {
        if (!check && check.error().kind == ErrorKind::kRefused)
          return Fail(ErrorKind::kRefused, "{}: {}", NameOf(each), check.error().message);
      }
    }
  }
  return {};
}

Result<Report> CheckLocally(const Suite& suite, const VerificationOptions& verification,
                            const CheckOptions& options) {
  if (!options.query.empty())
    return UsageError("--query needs a Spark or Trino engine; for files, use --where");
  const TableOptions table{Overlay(suite.read, options.read),
                           options.threads > 0 ? options.threads : UsableCores(),
                           options.examples > 0};
  const std::unique_ptr<Dataset> dataset = FIRELINE_TRY(OpenLocalDataset(
      options.source, {table, verification.where, verification.now, options.parameters,
                       options.use_footers, options.on_progress, options.stop}));
  return Verify(suite, *dataset, verification);
}

Result<Report> CheckOnServer(const Suite& suite, const VerificationOptions& verification,
                             const CheckOptions& options, Dialect dialect,
                             std::vector<std::string>* dry_run) {
  FIRELINE_TRY(GuardSuite(suite, dialect, options));
  if (verification.where) FIRELINE_TRY(CheckCalls(verification.where));
  const std::string query =
      options.query.empty()
          ? ""
          : FIRELINE_TRY(EmbedQuery(options.query, dialect, options.parameters, verification.now));
  const std::unique_ptr<SqlSession> session =
      FIRELINE_TRY(Connect(options.engine, options.connection, options.stop));
  Relation relation = FIRELINE_TRY(
      query.empty() ? DescribeSource(*session, options.source, Overlay(suite.read, options.read))
                    : Relation::DescribeQuery(*session, query));
  const std::unique_ptr<Dataset> dataset =
      MakeSqlDataset(*session, std::move(relation),
                     {options.parameters, verification.now, options.examples > 0, dry_run});
  return Verify(suite, *dataset, verification);
}

Result<Report> RunCheck(const CheckOptions& options, std::vector<std::string>* dry_run) {
  if (options.source.empty() == options.query.empty())
    return UsageError("give either a SOURCE or --query");
  const std::optional<Dialect> dialect = FIRELINE_TRY(DialectOfEngine(options.engine));
  if (dry_run != nullptr && !dialect)
    return UsageError("the local engine runs no SQL; --show-sql needs a Spark or Trino engine");
  const Suite suite =
      FIRELINE_TRY(LoadSuite(options.suite_file, options.parameters, ReadSuiteFile));
  const VerificationOptions verification{FIRELINE_TRY(ParseWhere(options)),
                                         options.now.value_or(MicrosNow()), options.examples};
  Report report =
      FIRELINE_TRY(dialect ? CheckOnServer(suite, verification, options, *dialect, dry_run)
                           : CheckLocally(suite, verification, options));
  report.source = options.source.empty() ? options.query : options.source;
  // Never the URL, which may hold a secret.
  report.engine =
      dialect.transform([](Dialect kind) { return kind == Dialect::kSpark ? "spark" : "trino"; })
          .value_or("local");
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
