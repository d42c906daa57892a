#include <algorithm>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/history_verb.h"

namespace fireline::cli {
namespace {

constexpr const char* kHistoryFooter = R"(Examples:
  fireline check orders.parquet --suite orders.yaml --store runs.db
  fireline history --store runs.db
  fireline history metric Size --store runs.db --last 30
  fireline history compare --store runs.db
  fireline history exclude 12 --store runs.db
  fireline history backfill lake/orders --suite orders.yaml --by day --store runs.db)";

/// `fireline history`, which lists runs unless a verb follows.
class HistoryCommand : public Subcommand {
 public:
  explicit HistoryCommand(CLI::App& program);

  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  HistoryFlags flags_;
  std::vector<std::unique_ptr<HistoryVerb>> verbs_;
};

HistoryCommand::HistoryCommand(CLI::App& program)
    : Subcommand(program, "history", "Look at the runs that a store keeps") {
  CLI::App& history = parser();
  history.footer(kHistoryFooter);
  flags_.AddStoreTo(history);
  flags_.AddDatasetTo(history);
  flags_.AddPeriodTo(history);
  verbs_.push_back(MakeListVerb(history, flags_));
  verbs_.push_back(MakeShowVerb(history, flags_));
  verbs_.push_back(MakeMetricVerb(history, flags_));
  verbs_.push_back(MakeCompareVerb(history, flags_));
  verbs_.push_back(MakeExcludeVerb(history, flags_));
  verbs_.push_back(MakeIncludeVerb(history, flags_));
  verbs_.push_back(MakePruneVerb(history, flags_));
  verbs_.push_back(MakeBackfillVerb(history, flags_));
  verbs_.push_back(MakeBacktestVerb(history, flags_));
  verbs_.push_back(MakeImportVerb(history, flags_));
}

Result<ExitCode> HistoryCommand::Run() {
  const auto chosen = std::ranges::find_if(verbs_, &HistoryVerb::IsChosen);
  return (chosen == verbs_.end() ? verbs_.front() : *chosen)->Run();
}

}  // namespace

std::unique_ptr<Command> MakeHistoryCommand(CLI::App& program) {
  return std::make_unique<HistoryCommand>(program);
}

}  // namespace fireline::cli
