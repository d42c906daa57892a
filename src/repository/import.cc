#include "repository/import.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/error.h"
#include "engines/connect.h"
#include "repository/past_runs.h"

namespace fireline::repository {
namespace {

Result<PastRuns> LoadNamed(const ImportOptions& options) {
  const RepositoryName name = ParseRepositoryName(options.repository);
  std::unique_ptr<SqlSession> session;
  if (name.is_table && FIRELINE_TRY(DialectOfEngine(options.engine)) == Dialect::kSpark)
    session = FIRELINE_TRY(Connect(options.engine, options.connection, options.stop));
  const auto repository = FIRELINE_TRY(OpenRepository(name, session.get(), options.stop));
  PastRuns past = FIRELINE_TRY(PastRuns::Load(*repository));
  if (!past.exists()) return SourceError("there is no repository {}", options.repository);
  return past;
}

Result<std::vector<ResultKey>> ChosenKeys(const PastRuns& past, const RunFilter& filter) {
  std::vector<ResultKey> keys;
  for (const ResultKey& key : past.Keys()) {
    if (!std::ranges::includes(key.tags, filter.tags)) continue;
    const std::optional<std::int64_t> at = MicrosOf(key);
    if (!at) {
      return SourceError("the dataSetDate {} is not a time in milliseconds since 1970",
                         key.dataset_date);
    }
    if (*at >= filter.from.value_or(*at) && *at <= filter.to.value_or(*at)) keys.push_back(key);
  }
  if (filter.last && *filter.last < std::ssize(keys))
    keys.erase(keys.begin(), keys.end() - *filter.last);
  return keys;
}

Report ImportedReport(std::vector<Metric> metrics, const std::string& repository) {
  Report report{.source = repository, .engine = std::string(kImportedEngine)};
  for (const Metric& metric : metrics) {
    const double value = metric.value->floating();
    if (metric.name == "Size" && metric.where.empty() && value >= 0 && value < 1e18)
      report.rows = std::llround(value);
  }
  report.metrics = std::move(metrics);
  report.notes = {"imported from a Deequ repository, which keeps metrics but no verdicts"};
  return report;
}

}  // namespace

Result<ImportCounts> Import(const ImportOptions& options) {
  if (options.filter.dataset.value_or("").empty())
    return UsageError("--dataset must name the history to fill, as a later check will name it");
  const PastRuns past = FIRELINE_TRY(LoadNamed(options));
  const std::vector<ResultKey> keys = FIRELINE_TRY(ChosenKeys(past, options.filter));
  const std::unique_ptr<RunStore> store = FIRELINE_TRY(
      OpenRunStore(options.store, StoreAccess::kCreate, options.store_connection, options.stop));
  ImportCounts counts{.unread = past.unread()};
  FIRELINE_TRY(store->Write([&]() -> Status {
    for (const ResultKey& key : keys) {
      const RunKey ours{*options.filter.dataset, *MicrosOf(key), key.tags};
      // A check that saved to both has its microseconds in the store.
      const std::vector<RunSummary> at_that_time = FIRELINE_TRY(
          store->List({.dataset = ours.dataset, .from = ours.at, .to = ours.at + 999}));
      if (std::ranges::any_of(at_that_time, [&](const RunSummary& run) {
            return run.key.tags == ours.tags && run.engine != kImportedEngine;
          })) {
        ++counts.kept;
        continue;
      }
      const SavedRun saved = FIRELINE_TRY(
          store->Save(ours, ImportedReport(past.MetricsOf(key), options.repository), {}));
      ++(saved.replaced ? counts.refreshed : counts.added);
    }
    return {};
  }));
  return counts;
}

}  // namespace fireline::repository
