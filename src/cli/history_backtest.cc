#include <algorithm>
#include <limits>
#include <utility>

#include <CLI/CLI.hpp>

#include "cli/history_verb.h"
#include "cli/metric_flags.h"
#include "cli/terminal.h"
#include "cli/values_file.h"
#include "core/display.h"
#include "core/error.h"
#include "formats/yaml/anomaly_reader.h"
#include "report/history/backtest_report.h"
#include "report/history/metric_phrases.h"

namespace fireline::cli {
namespace {

bool NeedsStoredRuns(const AnomalyCondition& condition) {
  const auto* seasonal = std::get_if<HoltWintersStrategy>(&condition.strategy);
  const HistoryFilter& filter = condition.filter;
  return !filter.tags.empty() || filter.from || filter.to || condition.same || condition.window ||
         (seasonal != nullptr && seasonal->every);
}

/// Of several metrics, the one with no filter and no group is meant.
Result<Metric> OnlyMetric(std::vector<Metric> metrics) {
  if (metrics.size() == 1) return metrics.front();
  std::vector<std::string> names;
  for (const Metric& metric : metrics) names.push_back(MetricPhrase(metric));
  std::erase_if(metrics,
                [](const Metric& metric) { return metric.group || !metric.where.empty(); });
  if (metrics.size() == 1) return metrics.front();
  return UsageError("a backtest takes one metric, and {} match: {}", names.size(),
                    DisplayList(names));
}

class BacktestVerb : public HistoryVerb {
 public:
  BacktestVerb(CLI::App& history, HistoryFlags& flags)
      : HistoryVerb(history, flags, "backtest", "Show what an anomaly strategy would have failed") {
    CLI::App& command = parser();
    metric_.AddTo(command, "A stored metric, such as Size or mean");
    command.add_option("--values", values_, "A number on each line, in place of a stored metric")
        ->type_name("FILE");
    command.add_option("--strategy", strategy_, "As after 'anomaly:' in a suite, or Deequ's JSON")
        ->required()
        ->type_name("JSON");
    const auto index =
        CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()).description("");
    command.add_option("--from", from_, "The index of the first value to judge, counting from 0")
        ->check(index)
        ->type_name("I");
    command.add_option("--to", to_, "The index to stop before")->check(index)->type_name("J");
    flags.AddDatasetTo(command);
    flags.AddPeriodTo(command);
  }

  Result<ExitCode> Run() override {
    const MetricSelector selector = FIRELINE_TRY(metric_.Selector());
    if (values_ ? !selector.name.empty() || !flags().store().empty() : selector.name.empty())
      return UsageError("give either --values or a metric's name and --store (see --help)");
    const AnomalyCondition condition = FIRELINE_TRY(ParseAnomaly("--strategy", strategy_));
    BacktestReport report =
        FIRELINE_TRY(values_ ? ReadValues(condition) : ReadStored(selector, condition));
    report.from = from_;
    report.assessments = FIRELINE_TRY(Backtest(condition, report.series, from_, to_));
    return Print(flags().json() ? RenderBacktestJson(report)
                                : RenderBacktest(report, WantsColour(stdout)));
  }

 private:
  [[nodiscard]] Result<BacktestReport> ReadValues(const AnomalyCondition& condition) const {
    const RunFilter filter = FIRELINE_TRY(flags().Filter());
    if (NeedsStoredRuns(condition) || filter.from || filter.to || filter.last ||
        !filter.tags.empty()) {
      return UsageError("a file of values has no times or tags to choose runs by; use a store");
    }
    BacktestReport report{.subject = *values_};
    for (const double value : FIRELINE_TRY(ReadValuesFile(*values_)))
      report.series.push_back({std::ssize(report.series), value});
    return report;
  }

  [[nodiscard]] Result<BacktestReport> ReadStored(const MetricSelector& selector,
                                                  const AnomalyCondition& condition) const {
    const std::unique_ptr<RunStore> store = FIRELINE_TRY(flags().Open());
    RunFilter filter = FIRELINE_TRY(flags().FilterOfOneDataset(*store));
    filter.with_excluded = false;
    filter.tags.insert_range(condition.filter.tags);
    const Metric metric =
        FIRELINE_TRY(OnlyMetric(FIRELINE_TRY(SelectMetrics(*store, selector, filter))));
    BacktestReport report{.subject = MetricPhrase(metric), .has_times = true};
    // Deequ's strategies learn from the whole series, so their dates must cut the series itself.
    const HistoryFilter dates =
        condition.behaviour == AnomalyBehaviour::kDeequ ? condition.filter : HistoryFilter();
    for (const MetricPoint& point : FIRELINE_TRY(store->Series(metric, filter))) {
      if (!point.value || point.value->is_null()) continue;
      if (!point.value->type().IsNumeric()) return UsageError("{} is not a number", report.subject);
      if (dates.from.value_or(point.at) <= point.at && point.at <= dates.to.value_or(point.at))
        report.series.push_back({point.at, point.value->ToDouble()});
    }
    return report;
  }

  MetricFlags metric_;
  std::optional<std::string> values_;
  std::string strategy_;
  std::int64_t from_ = 0;
  std::int64_t to_ = std::numeric_limits<std::int32_t>::max();
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeBacktestVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<BacktestVerb>(history, flags);
}

}  // namespace fireline::cli
