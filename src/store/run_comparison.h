#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "store/runs.h"

namespace fireline {

/// Without `before` it was added, and without `after` removed.
template <class Item>
struct Change {
  std::optional<Item> before;
  std::optional<Item> after;

  [[nodiscard]] const Item& newest() const { return after ? *after : *before; }
};

/// What differs between two runs: in the second one's order, and then what it lacks.
struct RunComparison {
  RunSummary before;
  RunSummary after;
  std::vector<Change<StoredColumn>> columns;  ///< Empty if either run has no schema.
  bool columns_reordered = false;
  std::vector<Change<RuleResult>> verdicts;
  std::vector<Change<Metric>> metrics;
  std::int64_t same_verdicts = 0;
  std::int64_t same_metrics = 0;
};

RunComparison CompareRuns(const StoredRun& before, const StoredRun& after);

}  // namespace fireline
