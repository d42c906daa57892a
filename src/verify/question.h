#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engines/dataset.h"
#include "metrics/recipe.h"

namespace fireline {

/// A recipe's measures as they were put to an engine, among those of other recipes.
class Question {
 public:
  Question() = default;
  /// Adds each measure to the set, restricted by `filter` and grouped by `by`.
  Question(std::span<const Measure> measures, const ExprPtr& filter, const std::vector<ExprPtr>& by,
           MeasureSet& set);

  /// The first error among its measures' answers.
  [[nodiscard]] Status Check(const Answers& answers) const;
  /// The groups that any of its measures has rows in, in order. `Check` must have passed.
  [[nodiscard]] std::vector<Group> Groups(const Answers& answers) const;
  /// Valid as long as the answers and the question are. `Check` must have passed.
  [[nodiscard]] States StatesOf(const Answers& answers, const Group& group = {}) const;

 private:
  std::vector<std::size_t> indices_;
  std::vector<State> empty_states_;
};

}  // namespace fireline
