#pragma once

#include <map>
#include <variant>
#include <vector>

#include "fireline/error.h"
#include "metrics/measure.h"
#include "metrics/states/distinct_sketch.h"
#include "metrics/states/exact_quantiles.h"
#include "metrics/states/key_counts.h"
#include "metrics/states/moments.h"
#include "metrics/states/neighbours.h"
#include "metrics/states/quantiles.h"
#include "metrics/states/samples.h"
#include "metrics/states/totals.h"
#include "metrics/states/value_counts.h"

namespace fireline {

/// A final value from an engine, which cannot be merged: a query's answer, or in place of a
/// sketch the estimate, or a map from each quantile to its value.
struct AnswerState {
  Value value;
};

/// The one cell of a query's rows, of which two are enough to tell.
Result<Value> OnlyCellOf(const std::vector<std::vector<Value>>& rows);

/// What is known of a measure from some of the rows. States merge in any order, but for samples
/// and neighbours in that of the rows, and an empty one changes nothing, so any split of the rows
/// gives one answer. Not thread-safe: keep one per chunk of the input, then merge.
using State =
    std::variant<CountState, ExtremesState, SumState, MomentsState, ComomentsState,
                 DistinctSketchState, QuantileSketchState, ExactQuantilesState, KeyCountsState,
                 ValueCountsState, SampleState, LookupState, AnswerState, NeighboursState>;

/// The values of a measure's `by`; empty if it has none.
using Group = std::vector<Value>;
/// A group without rows may be absent.
using GroupedStates = std::map<Group, State>;

inline constexpr std::int64_t kMostGroups = 100'000;

/// Fails if a measure has more groups than it may.
Status CheckGroupCount(std::size_t groups);

/// The state of no rows.
State EmptyState(const Measure& measure);
SampleState EmptySample(const Measure& measure);

/// Null if the state has no examples.
SampleState* ExamplesIn(State& state);

/// Both must be states of one measure.
Status Merge(State& state, const State& other);
Status Merge(GroupedStates& states, GroupedStates&& other);

/// Does the sorting and counting that was put off until after the last merge.
void Settle(State& state, int threads);

}  // namespace fireline
