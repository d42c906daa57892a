#include "cli/history_verb.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "report/history/run_list.h"

namespace fireline::cli {
namespace {

class ListVerb : public HistoryVerb {
 public:
  ListVerb(CLI::App& history, HistoryFlags& flags)
      : HistoryVerb(history, flags, "list", "List runs, oldest first; the default") {
    flags.AddDatasetTo(parser());
    flags.AddPeriodTo(parser());
  }

  Result<ExitCode> Run() override {
    const std::unique_ptr<RunStore> store = FIRELINE_TRY(flags().Open());
    const std::vector<RunSummary> runs =
        FIRELINE_TRY(store->List(FIRELINE_TRY(flags().FilterIn(*store))));
    return Print(flags().json() ? RenderRunsJson(runs) : RenderRuns(runs, WantsColour(stdout)));
  }
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeListVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<ListVerb>(history, flags);
}

}  // namespace fireline::cli
