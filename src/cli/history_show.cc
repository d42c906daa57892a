#include <CLI/CLI.hpp>

#include "cli/history_verb.h"
#include "cli/terminal.h"
#include "core/error.h"

namespace fireline::cli {
namespace {

class ShowVerb : public HistoryVerb {
 public:
  ShowVerb(CLI::App& history, HistoryFlags& flags)
      : HistoryVerb(history, flags, "show", "Print a run's report again") {
    parser().add_option("RUN", run_, "Its number in the list")->required()->type_name("");
  }

  Result<ExitCode> Run() override {
    const Report report = FIRELINE_TRY(FIRELINE_TRY(flags().Open())->Load(run_)).report;
    return Print(flags().json() ? RenderJson(report) : RenderTable(report, WantsColour(stdout)));
  }

 private:
  std::int64_t run_ = 0;
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeShowVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<ShowVerb>(history, flags);
}

}  // namespace fireline::cli
