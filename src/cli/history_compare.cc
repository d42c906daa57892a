#include <CLI/CLI.hpp>

#include "cli/history_verb.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "report/history/comparison.h"

namespace fireline::cli {
namespace {

class CompareVerb : public HistoryVerb {
 public:
  CompareVerb(CLI::App& history, HistoryFlags& flags)
      : HistoryVerb(history, flags, "compare", "Show what changed between two runs") {
    parser()
        .add_option("RUN", runs_, "Two runs; or one, and the one before it; or the last two")
        ->expected(0, 2)
        ->type_name("");
    flags.AddDatasetTo(parser());
  }

  Result<ExitCode> Run() override {
    const std::unique_ptr<RunStore> store = FIRELINE_TRY(flags().Open());
    if (runs_.size() < 2) runs_ = FIRELINE_TRY(RunAndItsForerunner(*store));
    const StoredRun before = FIRELINE_TRY(store->Load(runs_[0]));
    const RunComparison comparison = CompareRuns(before, FIRELINE_TRY(store->Load(runs_[1])));
    return Print(flags().json() ? RenderComparisonJson(comparison)
                                : RenderComparison(comparison, WantsColour(stdout)));
  }

 private:
  Result<std::vector<std::int64_t>> RunAndItsForerunner(RunStore& store) const {
    if (runs_.empty()) {
      RunFilter filter = FIRELINE_TRY(flags().FilterOfOneDataset(store));
      filter.last = 2;
      const std::vector<RunSummary> last = FIRELINE_TRY(store.List(filter));
      if (last.size() < 2) return UsageError("there are not two runs to compare");
      return std::vector{last[0].id, last[1].id};
    }
    const RunKey key = FIRELINE_TRY(store.Load(runs_[0])).summary.key;
    const Tags tags = FIRELINE_TRY(flags().Filter()).tags;
    const std::vector<RunSummary> earlier = FIRELINE_TRY(
        store.List({.dataset = key.dataset, .tags = tags, .to = key.at - 1, .last = 1}));
    if (earlier.empty()) return UsageError("no run of its dataset came before run {}", runs_[0]);
    return std::vector{earlier[0].id, runs_[0]};
  }

  std::vector<std::int64_t> runs_;
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeCompareVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<CompareVerb>(history, flags);
}

}  // namespace fireline::cli
