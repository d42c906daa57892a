#include "cli/history_command.h"

#include <algorithm>

#include <CLI/CLI.hpp>

namespace fireline::cli {
namespace {

constexpr const char* kHistoryFooter = R"(Examples:
  fireline check orders.parquet --suite orders.yaml --store runs.db
  fireline history --store runs.db
  fireline history metric Size --store runs.db --last 30
  fireline history compare --store runs.db
  fireline history exclude 12 --store runs.db
  fireline history backfill lake/orders --suite orders.yaml --by day --store runs.db)";

}  // namespace

HistoryCommand::HistoryCommand(CLI::App& program)
    : parser_(program.add_subcommand("history", "Look at the runs that a store keeps")) {
  CLI::App& history = *parser_;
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

bool HistoryCommand::IsChosen() const { return parser_->parsed(); }

Result<ExitCode> HistoryCommand::Run() {
  const auto chosen = std::ranges::find_if(verbs_, &HistoryVerb::IsChosen);
  return (chosen == verbs_.end() ? verbs_.front() : *chosen)->Run();
}

}  // namespace fireline::cli
