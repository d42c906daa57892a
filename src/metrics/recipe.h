#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "fireline/error.h"
#include "metrics/measure.h"
#include "metrics/state.h"

namespace fireline {

/// The settled states of a recipe's measures for one group, in the measures' order.
class States {
 public:
  explicit States(std::vector<const State*> states) : states_(std::move(states)) {}

  template <class Kind>
  [[nodiscard]] const Kind& Get(std::size_t index) const {
    return std::get<Kind>(*states_.at(index));
  }
  /// Null unless the engine gave a final value in place of the state.
  [[nodiscard]] const Value* Answer(std::size_t index) const {
    const auto* answer = std::get_if<AnswerState>(states_.at(index));
    return answer != nullptr ? &answer->value : nullptr;
  }
  [[nodiscard]] std::int64_t Count(std::size_t index) const { return Get<CountState>(index).rows; }
  /// For a recipe whose measures follow those of another.
  [[nodiscard]] States From(std::size_t first) const {
    return States({states_.begin() + static_cast<std::ptrdiff_t>(first), states_.end()});
  }

 private:
  std::vector<const State*> states_;
};

/// What to ask an engine, and a pure function of its answers. Whoever runs the recipe adds the
/// rule's filter and grouping to each measure.
template <class Product>
struct Recipe {
  std::vector<Measure> measures;
  std::function<Product(const States&)> compute;
  /// Set in place of `compute` when what to ask depends on an earlier answer. `measures` are
  /// then asked without grouping, and this gives the recipe of the next round.
  std::function<Result<Recipe>(const States&)> next_round;
  /// Whether it gives cells that do not parse a meaning of its own, and need not fail on them.
  bool judges_misfits = false;
  /// For a row rule: the measure of its failures, which is a count, key counts, neighbours or a
  /// lookup. The first measure's filter is then true for the rows that the rule applies to.
  std::optional<std::size_t> failures;
};

inline Measure CountWhere(ExprPtr predicate = nullptr) {
  return {.kind = Measure::Kind::kCount, .filter = std::move(predicate)};
}

}  // namespace fireline
