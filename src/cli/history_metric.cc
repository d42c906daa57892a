#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "cli/history_command.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "report/history/metric_series.h"
#include "store/metric_selection.h"

namespace fireline::cli {
namespace {

class MetricVerb : public HistoryVerb {
 public:
  MetricVerb(CLI::App& history, HistoryFlags& flags)
      : HistoryVerb(history, flags, "metric", "Show metrics over time") {
    CLI::App& command = parser();
    // Empty text means a metric that has none, and the parser would take it for no flag.
    const auto into = [](std::optional<std::string>& part) {
      return [&part](const std::string& text) { part = text; };
    };
    command.add_option("NAME", selector_.name, "Such as Size or mean; all by default")
        ->type_name("");
    command.add_option("COLUMN", selector_.instance, "Its column, or 'instance' in a report")
        ->type_name("");
    command
        .add_option_function<std::string>("--where", into(selector_.where),
                                          "Its rule's filter, as the suite has it")
        ->type_name("SQL");
    command.add_option("--group", group_, "Its group, for a rule with 'by'")
        ->type_name("COLUMN=VALUE")
        ->allow_extra_args(false);
    command
        .add_option_function<std::string>("--variant", into(selector_.variant),
                                          "Its 'variant' in a report")
        ->type_name("TEXT");
    command.add_flag("--each-run", each_run_, "List every run even if several metrics match");
    flags.AddDatasetTo(command);
    flags.AddPeriodTo(command);
  }

  Result<ExitCode> Run() override {
    for (const std::string& pair : group_)
      selector_.group.insert(FIRELINE_TRY(SplitPair(pair, "--group takes COLUMN=VALUE, and")));
    RunStore store = FIRELINE_TRY(flags().Open());
    const RunFilter filter = FIRELINE_TRY(flags().FilterOfOneDataset(store));
    std::vector<MetricSeries> metrics;
    FIRELINE_TRY(store.database().Read([&]() -> Status {
      for (const Metric& metric : FIRELINE_TRY(SelectMetrics(store, selector_, filter)))
        metrics.emplace_back(metric, FIRELINE_TRY(store.Series(metric, filter)));
      return {};
    }));
    if (flags().json()) return Print(RenderSeriesJson(*filter.dataset, metrics));
    const auto render = each_run_ || metrics.size() == 1 ? RenderSeries : RenderSeriesOverview;
    return Print(render(metrics, WantsColour(stdout)));
  }

 private:
  MetricSelector selector_;
  std::vector<std::string> group_;
  bool each_run_ = false;
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeMetricVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<MetricVerb>(history, flags);
}

}  // namespace fireline::cli
