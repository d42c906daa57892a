#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "cli/history_verb.h"
#include "core/error.h"
#include "report/history/run_list.h"

namespace fireline::cli {
namespace {

class ExclusionVerb : public HistoryVerb {
 public:
  ExclusionVerb(CLI::App& history, HistoryFlags& flags, bool excludes)
      : HistoryVerb(history, flags, excludes ? "exclude" : "include",
                    excludes ? "Keep runs out of baselines" : "Let runs into baselines again"),
        excludes_(excludes) {
    parser().add_option("RUN", runs_, "Their numbers in the list")->required()->type_name("");
  }

  Result<ExitCode> Run() override {
    const std::unique_ptr<RunStore> store = FIRELINE_TRY(flags().Open());
    FIRELINE_TRY(store->SetExcluded(runs_, excludes_));
    if (!flags().json()) {
      return Print(fmt::format("Baselines now {} run{} {}.\n", excludes_ ? "leave out" : "take in",
                               runs_.size() > 1 ? "s" : "", fmt::join(runs_, ", ")));
    }
    std::vector<RunSummary> runs;
    for (const std::int64_t run : runs_) runs.push_back(FIRELINE_TRY(store->Load(run)).summary);
    return Print(RenderRunsJson(runs));
  }

 private:
  bool excludes_;
  std::vector<std::int64_t> runs_;
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeExcludeVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<ExclusionVerb>(history, flags, true);
}

std::unique_ptr<HistoryVerb> MakeIncludeVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<ExclusionVerb>(history, flags, false);
}

}  // namespace fireline::cli
