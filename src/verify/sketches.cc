#include "verify/sketches.h"

namespace fireline {

Measure PercentilesOf(const ExprPtr& number, const ExprPtr& filter) {
  Measure sketch{.kind = Measure::Kind::kQuantileSketch,
                 .args = {number},
                 .filter = filter,
                 .sketch = SketchShape::ForRankError(0.01)};
  for (int percent = 0; percent <= 100; ++percent) sketch.quantiles.push_back(percent / 100.0);
  return sketch;
}

std::vector<double> PercentilesIn(const States& states) {
  std::vector<double> percentiles;
  if (const Value* answers = states.Answer(0)) {
    for (std::size_t percent = 0; percent <= 100; ++percent)
      percentiles.push_back(answers->items()[(2 * percent) + 1].floating());
    return percentiles;
  }
  // One walk, since each call of `Quantile` would sort the sketch again.
  const std::vector<QuantileSketchState::Item> items = states.Get<QuantileSketchState>(0).Items();
  std::int64_t total = 0;
  for (const auto& item : items) total += item.weight;
  std::int64_t rank = 0;
  for (const auto& [value, weight] : items) {
    rank += weight;
    while (std::ssize(percentiles) * total <= rank * 100) percentiles.push_back(value);
  }
  return percentiles;
}

std::int64_t DistinctIn(const States& states) {
  const Value* answer = states.Answer(0);
  return answer != nullptr ? answer->integer() : states.Get<DistinctSketchState>(0).Estimate();
}

}  // namespace fireline
