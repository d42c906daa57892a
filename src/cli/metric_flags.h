#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "store/metric_selection.h"

namespace fireline::cli {

/// The arguments that name stored metrics: `NAME [COLUMN]`, `--where`, `--group` and `--variant`.
class MetricFlags {
 public:
  void AddTo(CLI::App& command, const std::string& name_help);
  [[nodiscard]] Result<MetricSelector> Selector() const;

 private:
  MetricSelector selector_;
  std::vector<std::string> group_;
};

}  // namespace fireline::cli
