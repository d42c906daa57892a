#include "metrics/state.h"

#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace fireline {

Result<Value> OnlyCellOf(const std::vector<std::vector<Value>>& rows) {
  if (rows.size() != 1)
    return EvaluationError("the query must give one row, and gave {}",
                           rows.empty() ? "none" : "more");
  if (rows[0].size() != 1)
    return EvaluationError("the query must give one column, and gave {}", rows[0].size());
  return rows[0][0];
}

Status CheckGroupCount(std::size_t groups) {
  if (groups <= kMostGroups) return {};
  return EvaluationError("'by' makes more than {} groups", WithCommas(kMostGroups));
}

SampleState EmptySample(const Measure& measure) {
  return {.limit = measure.examples, .keeps_repeats = measure.keeps_repeats};
}

State EmptyState(const Measure& measure) {
  using enum Measure::Kind;
  switch (measure.kind) {
    case kCount:
      return CountState{};
    case kMinimum:
    case kMaximum:
      return ExtremesState{};
    case kSum:
      return SumState{};
    case kMoments:
      return MomentsState{};
    case kComoments:
      return ComomentsState{};
    case kDistinctSketch:
      return DistinctSketchState{};
    case kQuantileSketch:
      return QuantileSketchState(measure.sketch);
    case kExactQuantiles:
      return ExactQuantilesState{};
    case kKeyCounts:
      return KeyCountsState{};
    case kValueCounts:
    case kWeightedCounts:
      return ValueCountsState{};
    case kSample:
      return EmptySample(measure);
    case kNeighbours:
      return NeighboursState{.trend = measure.trend, .examples = EmptySample(measure)};
    case kLookup:
      return LookupState{.examples = {.limit = measure.examples}};
    case kQuery:
      break;
  }
  return AnswerState{};
}

SampleState* ExamplesIn(State& state) {
  if (auto* keys = std::get_if<KeyCountsState>(&state)) return &keys->repeated;
  if (auto* lookup = std::get_if<LookupState>(&state)) return &lookup->examples;
  if (auto* neighbours = std::get_if<NeighboursState>(&state)) return &neighbours->examples;
  return std::get_if<SampleState>(&state);
}

Status Merge(State& state, const State& other) {
  return std::visit(
      [&]<class Kind>(Kind& own) -> Status {
        if constexpr (requires { own.Merge(own); }) {
          if (const Kind* same = std::get_if<Kind>(&other)) {
            own.Merge(*same);
            return {};
          }
        }
        return EvaluationError("an engine's final answer cannot be merged with another state");
      },
      state);
}

Status Merge(GroupedStates& states, GroupedStates&& other) {
  states.merge(other);  // Moves the new groups, and leaves those that both have.
  for (const auto& [group, state] : other) FIRELINE_TRY(Merge(states.at(group), state));
  return CheckGroupCount(states.size());
}

void Settle(State& state, int threads) {
  if (auto* keys = std::get_if<KeyCountsState>(&state)) keys->Summarise(threads);
  if (auto* values = std::get_if<ExactQuantilesState>(&state)) values->Sort();
}

}  // namespace fireline
