#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace fireline::cli {

/// `fireline convert`
class ConvertCommand : public Command {
 public:
  explicit ConvertCommand(CLI::App& program);

  [[nodiscard]] bool IsChosen() const override;
  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  CLI::App* parser_;
  std::string suite_;
  std::string output_;
  std::string object_;
  std::vector<std::string> parameters_;
};

}  // namespace fireline::cli
