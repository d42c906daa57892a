#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/detach.h"
#include "cli/publish_flags.h"
#include "cli/source_flags.h"
#include "cli/suite_flags.h"
#include "fireline/check.h"

namespace fireline::cli {

/// `fireline check`: its flags, and what it does with them.
class CheckCommand : public Command {
 public:
  CheckCommand(CLI::App& program, const Invocation& invocation);

  [[nodiscard]] bool IsChosen() const override;
  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  struct Output {
    std::string format;
    std::string path;
  };

  void AddRowFlags(CLI::App& command);
  void AddHistoryFlags(CLI::App& command);
  [[nodiscard]] Result<std::vector<Output>> Outputs() const;
  [[nodiscard]] Result<ExitCode> RunHere(const std::vector<Output>& outputs) const;

  CLI::App* parser_;
  DetachFlag detach_;
  SourceFlags source_;
  SuiteFlags suite_;
  PublishFlags publish_;
  CheckOptions options_;
  bool show_sql_ = false;
  std::string format_ = "table";
  std::vector<std::string> outputs_;
  std::optional<std::string> at_;
  std::vector<std::string> tags_;
};

}  // namespace fireline::cli
