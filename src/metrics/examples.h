#pragma once

#include <span>
#include <vector>

#include "metrics/measure.h"

namespace fireline {

/// What orders the rows of a neighbours measure. Empty for any other, and for the order of reading.
inline std::span<const ExprPtr> OrderOf(const Measure& measure) {
  if (measure.kind != Measure::Kind::kNeighbours) return {};
  return std::span(measure.args).subspan(1);
}

/// What each of the measure's examples holds.
inline std::vector<ExprPtr> ExampleCellsOf(const Measure& measure) {
  std::vector<ExprPtr> cells = measure.args;
  cells.resize(cells.size() - OrderOf(measure).size());
  cells.append_range(measure.shown);
  return cells;
}

inline Measure WithoutExamples(Measure measure) {
  measure.examples = 0;
  measure.keeps_repeats = false;
  measure.shown.clear();
  return measure;
}

}  // namespace fireline
