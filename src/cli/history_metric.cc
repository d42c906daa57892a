#include <CLI/CLI.hpp>

#include "cli/history_verb.h"
#include "cli/metric_flags.h"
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
    metric_.AddTo(command, "Such as Size or mean; all by default");
    command.add_flag("--each-run", each_run_, "List every run even if several metrics match");
    flags.AddDatasetTo(command);
    flags.AddPeriodTo(command);
  }

  Result<ExitCode> Run() override {
    const MetricSelector selector = FIRELINE_TRY(metric_.Selector());
    const std::unique_ptr<RunStore> store = FIRELINE_TRY(flags().Open());
    const RunFilter filter = FIRELINE_TRY(flags().FilterOfOneDataset(*store));
    std::vector<MetricSeries> metrics;
    FIRELINE_TRY(store->Read([&]() -> Status {
      for (const Metric& metric : FIRELINE_TRY(SelectMetrics(*store, selector, filter)))
        metrics.emplace_back(metric, FIRELINE_TRY(store->Series(metric, filter)));
      return {};
    }));
    if (flags().json()) return Print(RenderSeriesJson(*filter.dataset, metrics));
    const auto render = each_run_ || metrics.size() == 1 ? RenderSeries : RenderSeriesOverview;
    return Print(render(metrics, WantsColour(stdout)));
  }

 private:
  MetricFlags metric_;
  bool each_run_ = false;
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeMetricVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<MetricVerb>(history, flags);
}

}  // namespace fireline::cli
