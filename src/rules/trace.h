#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fireline/report.h"
#include "rules/observation.h"
#include "rules/suite.h"

namespace fireline {

/// What lies behind a result, for the formats that tell more than Fireline's own report.
struct RuleTrace {
  Rule rule;
  std::vector<Metric> metrics;  ///< All of its own, even those that another rule gave too.
  /// One for each of the rule's columns; not set if the source lacks that column.
  std::vector<std::optional<Type>> column_types;
  bool met_misfit = false;        ///< Whether it failed for a cell that does not parse.
  bool is_asserted = false;       ///< Whether the caller has a condition of its own for it.
  std::vector<RuleResult> parts;  ///< Those of `any_of` and `all_of`.
  Observation observation;

  // What was asked, bound. The measures are without `where` and `by`.
  ExprPtr where;
  std::vector<ExprPtr> by;
  std::vector<Measure> measures;
  std::optional<std::size_t> failures;  ///< As in `Recipe`.
};

/// The results that a suite's rules gave, with the parts of `any_of` and `all_of` in their place.
std::vector<const RuleResult*> LeavesOf(std::span<const RuleResult> results);

}  // namespace fireline
