#pragma once

#include <string>
#include <vector>

#include "cli/exit.h"

namespace CLI {
class App;
}  // namespace CLI

namespace fireline::cli {

/// How the program was called.
struct Invocation {
  bool as_scq = false;
  std::vector<std::string> args;  ///< After its name.
};

/// A command of the program. Its constructor adds it to the parser, and parsing fills it in.
class Command {
 public:
  virtual ~Command() = default;

  /// Whether the arguments named it, even if the rest did not parse.
  [[nodiscard]] virtual bool IsChosen() const = 0;
  [[nodiscard]] virtual Result<ExitCode> Run() = 0;
  /// Whether its fatal errors are JSON whatever the format.
  [[nodiscard]] virtual bool FailsInJson() const { return false; }
};

/// A command, or a verb of one, that is a single word to the parser.
class Subcommand : public Command {
 public:
  Subcommand(CLI::App& parent, const std::string& name, const std::string& summary);

  [[nodiscard]] bool IsChosen() const final;

 protected:
  [[nodiscard]] CLI::App& parser() const { return *parser_; }

 private:
  CLI::App* parser_;
};

}  // namespace fireline::cli
