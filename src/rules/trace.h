#pragma once

#include <optional>
#include <vector>

#include "fireline/report.h"
#include "rules/suite.h"

namespace fireline {

/// What lies behind a result, for the formats that tell more than Fireline's own report.
struct RuleTrace {
  Rule rule;
  std::vector<Metric> metrics;  ///< All of its own, even those that another rule gave too.
  /// One for each of the rule's columns; not set if the source lacks that column.
  std::vector<std::optional<Type>> column_types;
  bool met_misfit = false;  ///< Whether it failed for a cell that does not parse.
};

}  // namespace fireline
