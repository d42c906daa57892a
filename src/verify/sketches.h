#pragma once

#include <cstdint>
#include <vector>

#include "metrics/recipe.h"

namespace fireline {

// Sketches, which an engine answers with a state or with final values.

/// Asks for the percentiles of a double from 0 to 100, each within 1% in rank.
Measure PercentilesOf(const ExprPtr& number, const ExprPtr& filter = nullptr);
/// The 101 answers to that, from the first of the states; none if there were no values.
std::vector<double> PercentilesIn(const States& states);

/// The estimate of the first of the states, which is that of a distinct sketch.
std::int64_t DistinctIn(const States& states);

}  // namespace fireline
