#pragma once

#include <string>

#include "cli/command.h"
#include "cli/conf_flags.h"
#include "server/server.h"

namespace fireline::cli {

/// `fireline serve`
class ServeCommand : public Command {
 public:
  explicit ServeCommand(CLI::App& program);

  [[nodiscard]] bool IsChosen() const override;
  [[nodiscard]] Result<ExitCode> Run() override;

 private:
  CLI::App* parser_;
  server::ServerOptions options_;
  ConfFlags conf_;
  std::string token_file_;
};

}  // namespace fireline::cli
