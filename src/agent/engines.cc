#include "agent/engines.h"

#include <ranges>

#include "agent/queries.h"
#include "core/error.h"
#include "engines/sql/isolation.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/sql_dataset.h"
#include "verify/compared_sources.h"
#include "verify/source.h"
#include "verify/verification.h"

namespace fireline::agent {
namespace {

/// A bare LIMIT gives the rows of whichever tasks end first. In one partition, Spark reads the
/// files in order and stops at the limit, so every query gets the same rows. Trino has no such
/// means.
std::string FirstRowsSql(const Relation& relation, std::int64_t limit) {
  return fmt::format("(SELECT {}* FROM {} LIMIT {})",
                     relation.IsSpark() ? "/*+ COALESCE(1) */ " : "", relation.from, limit);
}

struct ServerRows {
  std::unique_ptr<SqlSession> session;
  Relation relation;
};

Result<ServerRows> DescribeRows(const Rows& rows, const Engines& engines) {
  std::unique_ptr<SqlSession> session =
      FIRELINE_TRY(rows.server == Dialect::kSpark ? engines.spark() : engines.trino());
  const bool is_limited_trino = rows.limit && rows.server == Dialect::kTrino;
  Result<Relation> relation = Relation::DescribeQuery(
      *session, is_limited_trino ? KeepingOrder(rows.query, *rows.limit) : rows.query);
  if (!relation && relation.error().kind == ErrorKind::kEvaluation)
    return SourceError("the table cannot be read: {}", relation.error().message);
  if (!relation) return std::unexpected(relation.error());
  if (rows.limit) relation->from = FirstRowsSql(*relation, *rows.limit);
  return ServerRows{std::move(session), *std::move(relation)};
}

Result<Source> OpenRowsOnServer(const Rows& rows, const Engines& engines) {
  ServerRows described = FIRELINE_TRY(DescribeRows(rows, engines));
  Source source{.engine = described.relation.IsSpark() ? "spark" : "trino", .now = rows.now};
  source.session = std::move(described.session);
  source.dataset =
      MakeSqlDataset(*source.session, std::move(described.relation), {.now = rows.now});
  return source;
}

}  // namespace

Result<Report> RunRules(std::span<const Rule> rules, const Rows& rows, const Engines& engines) {
  SourceOptions options{.data = engines.data, .now = rows.now, .stop = engines.stop};
  (engines.data ? options.name : options.source) = engines.files;
  const Source source = FIRELINE_TRY(rows.server ? OpenRowsOnServer(rows, engines)
                                                 : OpenSource(options, {.row_limit = rows.limit}));
  Suite suite{.allow_empty = true};
  suite.entries.append_range(rules);
  const ComparedSources others(source, options, {});
  Report report = FIRELINE_TRY(
      Verify(suite, *source.dataset, {.now = rows.now, .examples = 1, .others = &others}));
  report.engine = source.engine;
  return report;
}

Result<std::vector<std::optional<std::int64_t>>> RunCounts(std::span<const std::string> aggregates,
                                                           const std::string& table,
                                                           const Rows& rows,
                                                           const Engines& engines) {
  const ServerRows described = FIRELINE_TRY(DescribeRows(rows, engines));
  std::string from = fmt::format("(SELECT * FROM {})", described.relation.from);
  if (!table.empty()) from += " AS " + NameSql(table, described.relation.settings.dialect);
  std::vector<std::optional<std::int64_t>> counts(aggregates.size());
  const SharedQuery query{[&](SharedQuery::Items items) {
                            std::vector<std::string> chosen;
                            for (const std::size_t item : items) chosen.push_back(aggregates[item]);
                            return fmt::format("SELECT {} FROM {}",
                                               CommaList(WithNumberedNames(chosen, "fireline_n")),
                                               from);
                          },
                          [&](SharedQuery::Items items, const ResultRows& answer) {
                            for (const auto& [item, cell] : std::views::zip(items, answer.at(0)))
                              counts[item] = cell.integer();
                          },
                          [](std::size_t, const Error&) {}};
  const std::vector<std::size_t> all(std::from_range, std::views::iota(0UZ, aggregates.size()));
  FIRELINE_TRY(RunIsolatingFaults(*described.session, query, all));
  return counts;
}

}  // namespace fireline::agent
