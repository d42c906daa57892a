#pragma once

#include <memory>
#include <vector>

#include "cli/history_verb.h"

namespace fireline::cli {

/// `fireline history`, which lists runs unless a verb follows.
class HistoryCommand : public Command {
 public:
  explicit HistoryCommand(CLI::App& program);

  [[nodiscard]] bool IsChosen() const override;
  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  CLI::App* parser_;
  HistoryFlags flags_;
  std::vector<std::unique_ptr<HistoryVerb>> verbs_;
};

// Each verb is in a file of its own, and has a line in the constructor.

std::unique_ptr<HistoryVerb> MakeListVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeShowVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeMetricVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeCompareVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeExcludeVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeIncludeVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakePruneVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeBackfillVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeBacktestVerb(CLI::App& history, HistoryFlags& flags);
std::unique_ptr<HistoryVerb> MakeImportVerb(CLI::App& history, HistoryFlags& flags);

}  // namespace fireline::cli
