#include "lineage/graph/why.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <tuple>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline::lineage {
namespace {

constexpr std::int64_t kRunsOfBaseline = 30;
constexpr std::size_t kLeastBaseline = 3;
constexpr double kUnusualDeviations = 4;

Result<std::vector<RunSummary>> LastRuns(RunStore& store) {
  std::vector<RunSummary> runs;
  for (const std::string& dataset : FIRELINE_TRY(store.Datasets()))
    runs.append_range(FIRELINE_TRY(store.List({.dataset = dataset, .last = 1})));
  std::ranges::sort(runs, {}, [](const RunSummary& run) { return run.key.at; });
  return runs;
}

/// Says so if the last value is outside all the earlier ones, and far from their mean.
std::optional<std::string> UnusualValue(const Metric& metric, std::span<const MetricPoint> series) {
  std::vector<double> earlier;
  for (const MetricPoint& point : series.first(std::max<std::size_t>(series.size(), 1) - 1)) {
    if (const auto number = point.value.and_then(NumberOf); number && !point.excluded)
      earlier.push_back(*number);
  }
  const std::optional<double> last = metric.value.and_then(NumberOf);
  if (!last || earlier.size() < kLeastBaseline) return std::nullopt;
  const auto count = static_cast<double>(earlier.size());
  const double mean = std::reduce(earlier.begin(), earlier.end()) / count;
  double squares = 0;
  for (const double value : earlier) squares += (value - mean) * (value - mean);
  const auto [low, high] = std::ranges::minmax(earlier);
  if ((*last >= low && *last <= high) ||
      std::abs(*last - mean) <= kUnusualDeviations * std::sqrt(squares / (count - 1)))
    return std::nullopt;
  return fmt::format("{} is {}, after {} in the {} before", metric.name,
                     DisplayMetric(*metric.value), DisplayRange(low, high),
                     Counted(std::ssize(earlier), "run"));
}

class Inquiry {
 public:
  Inquiry(RunStore& store, const Graph& graph, std::span<const RunSummary> last_runs)
      : store_(store), graph_(graph) {
    for (const RunSummary& run : last_runs) {
      if (const auto dataset = graph.Find(run)) runs_[*dataset] = run;
    }
  }

  Result<Cause> CauseOf(const RuleResult& rule, std::size_t dataset) {
    Cause cause{rule};
    for (const std::string& column : rule.columns) cause.spots.push_back({dataset, column});
    if (cause.spots.empty()) cause.spots.push_back({dataset});
    std::set<Spot> seen(std::from_range, cause.spots);
    std::deque<Trouble> waiting;
    for (const Spot& spot : cause.spots) waiting.push_back({spot});
    for (; !waiting.empty(); waiting.pop_front()) {
      const Trouble from = waiting.front();
      for (const Link& link : graph_.LinksOf(from.spot, Direction::kUpstream)) {
        if (!seen.insert(link.to).second) continue;
        Trouble& next =
            waiting.emplace_back(link.to, from.distance + 1, from.is_direct && link.IsDirect());
        if (next.spot.dataset == dataset || !runs_.contains(next.spot.dataset)) continue;
        cause.has_checked_upstream = true;
        next.signs = FIRELINE_TRY(SignsAt(next.spot));
        if (!next.signs.empty()) cause.troubles.push_back(next);
      }
    }
    // A column's values are likelier at fault than the keys that chose its rows.
    std::ranges::stable_sort(cause.troubles, std::greater(), [](const Trouble& trouble) {
      return std::tuple(trouble.is_direct, trouble.distance);
    });
    return cause;
  }

 private:
  Result<std::vector<std::string>> SignsAt(const Spot& spot) {
    const RunSummary& run = runs_.at(spot.dataset);
    if (!reports_.contains(run.id)) reports_[run.id] = FIRELINE_TRY(store_.Load(run.id)).report;
    const auto concerns = [&](std::string_view column) {
      return spot.column.empty() || EqualsIgnoreCase(column, spot.column);
    };
    std::vector<std::string> signs;
    for (const RuleResult& result : reports_[run.id].results) {
      if (result.status == Verdict::kFail &&
          (spot.column.empty() || std::ranges::any_of(result.columns, concerns)))
        signs.push_back(fmt::format("fails \"{}\": {}", result.name, result.message));
    }
    if (!signs.empty()) return signs;
    for (const Metric& metric : reports_[run.id].metrics) {
      if (metric.group || !concerns(metric.instance)) continue;
      const RunFilter recent{.dataset = run.key.dataset, .last = kRunsOfBaseline + 1};
      if (auto sign = UnusualValue(metric, FIRELINE_TRY(store_.Series(metric, recent))))
        signs.push_back(*std::move(sign));
    }
    return signs;
  }

  RunStore& store_;
  const Graph& graph_;
  std::map<std::size_t, RunSummary> runs_;
  std::map<std::int64_t, Report> reports_;
};

Result<RunSummary> LastRunOf(RunStore& store, std::span<const RunSummary> last_runs,
                             const std::string& dataset) {
  const auto named =
      std::ranges::find(last_runs, dataset, [](auto& run) { return run.key.dataset; });
  if (named != last_runs.end()) return *named;
  const Graph graph(FIRELINE_TRY(store.Lineage(std::nullopt)));
  if (const Result<Spot> spot = graph.Parse(dataset)) {
    const auto found = std::ranges::find_last(last_runs, spot->dataset,
                                              [&](auto& run) { return graph.Find(run); });
    if (!found.empty()) return found.front();
  }
  std::vector<std::string_view> known;
  for (const RunSummary& run : last_runs) known.emplace_back(run.key.dataset);
  return UsageError("the store has no check of {}{}", Quoted(dataset), DidYouMean(dataset, known));
}

}  // namespace

Result<Diagnosis> Diagnose(RunStore& store, const std::string& dataset) {
  const std::vector<RunSummary> last_runs = FIRELINE_TRY(LastRuns(store));
  const RunSummary run = FIRELINE_TRY(LastRunOf(store, last_runs, dataset));
  Diagnosis diagnosis{run, Graph(FIRELINE_TRY(store.Lineage(run.key.at)))};
  diagnosis.dataset = diagnosis.graph.Find(run);
  Inquiry inquiry(store, diagnosis.graph, last_runs);
  const StoredRun stored = FIRELINE_TRY(store.Load(run.id));
  for (const RuleResult& result : stored.report.results) {
    if (result.status != Verdict::kFail) continue;
    diagnosis.causes.push_back(diagnosis.dataset
                                   ? FIRELINE_TRY(inquiry.CauseOf(result, *diagnosis.dataset))
                                   : Cause{result});
  }
  return diagnosis;
}

}  // namespace fireline::lineage
