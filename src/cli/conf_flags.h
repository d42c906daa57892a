#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "lineage/settings.h"

namespace fireline::cli {

/// `--conf` and `--conf-file`: the settings of DataHub's agent, as spark-submit takes them.
class ConfFlags {
 public:
  void AddTo(CLI::App& command, const char* group = "OPTIONS");
  [[nodiscard]] Result<lineage::Settings> Settings() const;

 private:
  std::vector<std::string> pairs_;
  std::string file_;
  mutable std::optional<lineage::Settings> read_;  ///< The file may be a pipe, which reads once.
};

}  // namespace fireline::cli
