#pragma once

#include <string>
#include <vector>

#include "fireline/check.h"

namespace CLI {
class App;
}

namespace fireline::cli {

/// The flags of every command that runs a suite.
class SuiteFlags {
 public:
  /// `options` must outlive the command.
  void AddTo(CLI::App& command, CheckOptions& options);
  /// Gives the options what the parser could not.
  Status Complete(CheckOptions& options) const;

 private:
  std::vector<std::string> references_;
};

}  // namespace fireline::cli
