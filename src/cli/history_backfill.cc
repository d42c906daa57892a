#include <algorithm>

#include <CLI/CLI.hpp>

#include "cli/history_verb.h"
#include "cli/source_flags.h"
#include "cli/suite_flags.h"
#include "cli/terminal.h"
#include "core/error.h"
#include "core/text.h"
#include "report/history/run_list.h"
#include "verify/backfill.h"

namespace fireline::cli {
namespace {

class BackfillVerb : public HistoryVerb {
 public:
  BackfillVerb(CLI::App& history, HistoryFlags& flags)
      : HistoryVerb(history, flags, "backfill", "Save a run for each past day, from one scan") {
    CLI::App& command = parser();
    suite_.AddTo(command, options_);
    command.add_option("--by", options_.by, "Each row's day: a column, or SQL that gives a time")
        ->required()
        ->type_name("COLUMN");
    flags.AddDatasetTo(command);
    source_.AddTo(command);
  }

  Result<ExitCode> Run() override {
    if (flags().store().empty()) return UsageError("--store is required (see --help)");
    const RunFilter labels = FIRELINE_TRY(flags().Filter());
    if (labels.from || labels.to || labels.last)
      return UsageError("backfill goes by --where, not by --since, --until or --last");
    FIRELINE_TRY(suite_.Complete(options_));
    options_.store = flags().store();
    options_.store_connection = FIRELINE_TRY(StoreConnection(options_.store));
    options_.dataset = labels.dataset.value_or("");
    options_.tags = labels.tags;
    const Backfilled done = FIRELINE_TRY(source_.Read([&](const SourceOptions& source) {
      static_cast<SourceOptions&>(options_) = source;
      return Backfill(options_);
    }));
    std::string table = RenderRuns(done.runs, WantsColour(stdout));
    if (!done.notes.empty()) table += '\n';
    for (const std::string& note : done.notes) table += "Note: " + Printable(note) + '\n';
    FIRELINE_TRY(Print(flags().json() ? RenderRunsJson(done.runs, done.notes) : table));
    // That a past day failed a rule is history, not a fault of this command.
    const bool broken = std::ranges::contains(done.runs, RunStatus::kError, &RunSummary::status);
    return broken ? kNotEvaluated : kPassed;
  }

 private:
  SourceFlags source_;
  SuiteFlags suite_;
  BackfillOptions options_;
};

}  // namespace

std::unique_ptr<HistoryVerb> MakeBackfillVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<BackfillVerb>(history, flags);
}

}  // namespace fireline::cli
