#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engines/sql/relation.h"
#include "metrics/state.h"

namespace fireline {

/// A measure as aggregate functions that can share a query with those of other measures.
struct Aggregates {
  std::vector<std::string> selects;
  /// Takes a cell for each of `selects`. Gives no state if there were no rows to measure.
  std::function<Result<std::optional<State>>(std::span<const Value>)> decode;
};

/// Whether the engine has aggregate functions for a measure. The others need a query of their own.
bool CanShareQuery(const Measure& measure, Dialect dialect);

/// A sample gives only a `CountState` of its rows; its examples come later, if there are any.
Result<Aggregates> AggregatesFor(const Measure& measure, const Relation& relation);

/// A double as SQL that both dialects read alike.
std::string DoubleSql(double number);

/// The final answer to a measure's `quantiles`, from a value for each.
State QuantileAnswers(std::span<const double> quantiles, std::span<const Value> values);

}  // namespace fireline
