#include <algorithm>

#include <CLI/CLI.hpp>

#include "cli/flag_values.h"
#include "cli/history_verb.h"
#include "core/clock.h"
#include "core/duration.h"
#include "core/error.h"
#include "core/text.h"
#include "report/history/run_list.h"

namespace fireline::cli {
namespace {

class PruneVerb : public HistoryVerb {
 public:
  PruneVerb(CLI::App& history, HistoryFlags& flags)
      : HistoryVerb(history, flags, "prune", "Remove old runs") {
    CLI::App& command = parser();
    command.add_option("--older-than", age_, "Remove runs of more than this age, such as 90d")
        ->required()
        ->type_name("DURATION");
    command.add_option("--now", now_, "The time that ages count from")
        ->check(RefuseEmpty)
        ->type_name("TIME");
    command.add_flag("--dry-run", dry_run_, "Say what would be removed, and remove nothing");
    flags.AddDatasetTo(command);
  }

  Result<ExitCode> Run() override {
    const std::optional<std::int64_t> age = ParseDuration(age_);
    if (!age) return UsageError("--older-than takes a duration such as 90d, not {}", Quoted(age_));
    const std::int64_t now = now_ ? FIRELINE_TRY(TimeOfFlag("--now", *now_)) : MicrosNow();
    const std::unique_ptr<RunStore> store = FIRELINE_TRY(flags().Open());
    RunFilter filter = FIRELINE_TRY(flags().FilterIn(*store));
    if (filter.from || filter.to || filter.last)
      return UsageError("prune goes by --older-than, not by --since, --until or --last");
    const std::int64_t cutoff =
        static_cast<std::int64_t>(std::max<Int128>(Int128{now} - *age, INT64_MIN / 2));
    filter.to = cutoff - 1;
    const std::vector<RunSummary> runs =
        FIRELINE_TRY(dry_run_ ? store->List(filter) : store->Remove(filter));
    if (flags().json()) return Print(RenderRunsJson(runs));
    return Print(fmt::format("{} {} from before {} UTC.\n", dry_run_ ? "Would remove" : "Removed",
                             Counted(std::ssize(runs), "run"), RunTimePhrase(cutoff)));
  }

 private:
  std::string age_;
  std::optional<std::string> now_;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<HistoryVerb> MakePruneVerb(CLI::App& history, HistoryFlags& flags) {
  return std::make_unique<PruneVerb>(history, flags);
}

}  // namespace fireline::cli
