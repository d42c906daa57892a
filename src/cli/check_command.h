#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/connection_flags.h"
#include "cli/exit.h"
#include "fireline/check.h"

namespace CLI {
class App;
}  // namespace CLI

namespace fireline::cli {

/// `fireline check`: its flags, and what it does with them.
class CheckCommand {
 public:
  /// Adds the command to the program's. Parsing fills in this object.
  explicit CheckCommand(CLI::App& program);

  [[nodiscard]] Result<ExitCode> Run() const;

 private:
  struct Output {
    std::string format;
    std::string path;
  };

  void AddReadFlags(CLI::App& command);
  [[nodiscard]] Result<CheckOptions> Options() const;
  [[nodiscard]] Result<std::vector<Output>> Outputs() const;

  CheckOptions options_;
  ConnectionFlags connection_;
  bool show_sql_ = false;
  std::string format_ = "table";
  std::vector<std::string> outputs_;
  std::vector<std::string> parameters_;
  std::optional<std::string> now_;
  std::map<std::string, std::optional<std::string>> read_settings_;
  std::vector<std::string> nulls_;
  std::vector<std::string> types_;
};

}  // namespace fireline::cli
