#include "agent/engines.h"

#include "core/error.h"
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

Result<Source> OpenRowsOnServer(const Rows& rows, const Engines& engines) {
  const bool is_spark = rows.server == Dialect::kSpark;
  Source source{.engine = is_spark ? "spark" : "trino", .now = rows.now};
  source.session = FIRELINE_TRY(is_spark ? engines.spark() : engines.trino());
  Result<Relation> relation = Relation::DescribeQuery(*source.session, rows.query);
  if (!relation && relation.error().kind == ErrorKind::kEvaluation)
    return SourceError("the table cannot be read: {}", relation.error().message);
  if (!relation) return std::unexpected(relation.error());
  if (rows.limit) relation->from = FirstRowsSql(*relation, *rows.limit);
  source.dataset = MakeSqlDataset(*source.session, *std::move(relation), {.now = rows.now});
  return source;
}

}  // namespace

Result<Report> RunRules(std::span<const Rule> rules, const Rows& rows, const Engines& engines) {
  const SourceOptions options{.source = engines.files, .now = rows.now, .stop = engines.stop};
  const Source source = FIRELINE_TRY(rows.server ? OpenRowsOnServer(rows, engines)
                                                 : OpenSource(options, {.row_limit = rows.limit}));
  Suite suite{.allow_empty = true};
  suite.entries.append_range(rules);
  const ComparedSources others(source, options, {});
  Report report =
      FIRELINE_TRY(Verify(suite, *source.dataset, {.now = rows.now, .others = &others}));
  report.engine = source.engine;
  return report;
}

}  // namespace fireline::agent
