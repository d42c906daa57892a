#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lineage/graph/graph.h"
#include "store/run_store.h"

namespace fireline::lineage {

/// A spot upstream of a failure whose own last check shows something wrong.
struct Trouble {
  Spot spot;
  int distance = 0;  ///< In jobs' writes.
  bool is_direct = true;
  std::vector<std::string> signs;
};

struct Cause {
  RuleResult rule;
  std::vector<Spot> spots;        ///< The rule's columns, or else its dataset.
  std::vector<Trouble> troubles;  ///< The likeliest origin first.
  bool has_checked_upstream = false;
};

struct Diagnosis {
  RunSummary run;
  Graph graph;
  std::optional<std::size_t> dataset;  ///< None if no lineage tells of it.
  std::vector<Cause> causes;           ///< One for each failed rule.
};

/// Looks upstream of each rule that failed in a dataset's last run. The dataset is a history's
/// name, or a name that the lineage has for it.
Result<Diagnosis> Diagnose(RunStore& store, const std::string& dataset);

}  // namespace fireline::lineage
