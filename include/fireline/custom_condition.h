#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fireline/error.h"
#include "fireline/report.h"

namespace fireline {

/// The caller's own test of a rule's value, which must hold beside the rule's other conditions.
struct CustomCondition {
  struct Input {
    Value value;                      ///< The metric, or a row rule's share of passing rows.
    std::span<const Metric> metrics;  ///< All of the rule's, such as a histogram's bins.
    std::vector<double> earlier;      ///< With `needs_history`, its past values, oldest first.
  };

  struct Ruling {
    Verdict status = Verdict::kPass;
    std::optional<ExpectedRange> expected;
  };

  std::string name;  ///< For messages; may be empty.
  bool needs_history = false;
  /// An error of kind `kStopped` ends the run, and any other spoils the rule alone.
  std::function<Result<Ruling>(const Input&)> judge;
};

}  // namespace fireline
