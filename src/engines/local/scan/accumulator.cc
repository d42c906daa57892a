#include "engines/local/scan/accumulator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engines/local/column/per_entry.h"
#include "engines/local/scan/hashing.h"
#include "engines/local/scan/row_selection.h"
#include "metrics/states/extreme_numbers.h"

namespace fireline {
namespace {

/// NaN is the greatest: the least only if there is nothing else.
template <bool kGreatest>
double ExtremeDouble(std::span<const double> values) {
  if constexpr (kGreatest) {
    double nans = 0;
#pragma omp simd reduction(+ : nans)
    for (std::size_t i = 0; i < values.size(); ++i) nans += std::isnan(values[i]) ? 1.0 : 0.0;
    if (nans > 0) return NAN;
  } else if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) {
    return NAN;
  }
  ExtremeNumbers extremes;
  extremes.Add(values);
  return kGreatest ? extremes.greatest : extremes.least;
}

template <bool kGreatest>
Value ExtremeValue(const Column& column) {
  Column extreme = Column::Allocate(column.type, 1);
  VisitStorage(column.type, [&]<class T>(std::type_identity<T>) {
    const std::span<const T> values = column.Values<T>();
    if constexpr (std::is_same_v<T, double>) {
      extreme.MutableValues<T>()[0] = ExtremeDouble<kGreatest>(values);
    } else if constexpr (!std::is_same_v<T, ItemRange>) {
      extreme.MutableValues<T>()[0] =
          kGreatest ? std::ranges::max(values) : std::ranges::min(values);
    }
  });
  return extreme.At(0);
}

using Complete = std::span<const Column>;

void AddMinimum(ExtremesState& state, Complete args) {
  state.Merge({.min = ExtremeValue<false>(args[0])});
}

void AddMaximum(ExtremesState& state, Complete args) {
  state.Merge({.max = ExtremeValue<true>(args[0])});
}

void AddSum(SumState& state, Complete args) {
  VisitStorage(args[0].type, [&]<class T>(std::type_identity<T>) {
    if constexpr (requires { state.Add(std::span<const T>()); }) state.Add(args[0].Values<T>());
  });
}

template <class Kind>
void AddDoubles(Kind& state, Complete args) {
  state.Add(args[0].Values<double>());
}

void AddPairs(ComomentsState& state, Complete args) {
  state.Add(args[0].Values<double>(), args[1].Values<double>());
}

void AddHashes(DistinctSketchState& state, Complete args) {
  for (const std::uint64_t hash : SparkHashes(args[0])) state.Add(hash);
}

/// Of a dictionary that serves many rows, the entries that occur for the first time. Any other
/// column as it is.
Column WithoutSeenCodes(const Column& column, PerEntry<std::uint8_t>& entries) {
  std::vector<std::uint8_t>* seen =
      entries.Of(column, [](const Column& all) { return std::vector<std::uint8_t>(all.rows); });
  if (seen == nullptr) return column;
  std::vector<std::uint32_t> unseen;
  std::uint8_t* flags = seen->data();
  for (const std::uint32_t code : column.Codes()) {
    if (flags[code] != 0) continue;
    flags[code] = 1;
    unseen.push_back(code);
  }
  return column.dictionary->Take(unseen);
}

/// For the measures that skip nulls and need nothing but their state.
template <class Kind>
class ValueAccumulator final : public Accumulator {
 public:
  ValueAccumulator(Kind empty, void (*add)(Kind&, Complete))
      : state_(std::move(empty)), add_(add) {}

  void Add(const MeasuredRows& rows) override {
    constexpr bool kIgnoresRepeats =
        std::is_same_v<Kind, ExtremesState> || std::is_same_v<Kind, DistinctSketchState>;
    const std::vector<Column> complete =
        kIgnoresRepeats ? WithoutNulls(std::array{WithoutSeenCodes(rows.args[0], seen_)})
                        : WithoutNulls(rows.args);
    if (complete[0].rows > 0) add_(state_, complete);
  }

  State Finish() override { return std::move(state_); }

 private:
  Kind state_;
  void (*add_)(Kind&, Complete);
  PerEntry<std::uint8_t> seen_;
};

class RowCounter final : public Accumulator {
 public:
  void Add(const MeasuredRows& rows) override {
    state_.rows += static_cast<std::int64_t>(rows.count);
  }
  State Finish() override { return state_; }

 private:
  CountState state_;
};

}  // namespace

std::unique_ptr<Accumulator> MakeAccumulator(const Measure& measure,
                                             std::shared_ptr<Overflow> overflow) {
  const auto adding = [&]<class Kind>(void (*add)(Kind&, Complete)) {
    Kind empty = std::get<Kind>(EmptyState(measure));
    if constexpr (requires { empty.overflow; }) empty.overflow = overflow;
    return std::make_unique<ValueAccumulator<Kind>>(std::move(empty), add);
  };
  using enum Measure::Kind;
  switch (measure.kind) {
    case kMinimum:
      return adding(AddMinimum);
    case kMaximum:
      return adding(AddMaximum);
    case kSum:
      return adding(AddSum);
    case kMoments:
      return adding(&AddDoubles<MomentsState>);
    case kComoments:
      return adding(AddPairs);
    case kDistinctSketch:
      return adding(AddHashes);
    case kQuantileSketch:
      return adding(&AddDoubles<QuantileSketchState>);
    case kExactQuantiles:
      return adding(&AddDoubles<ExactQuantilesState>);
    case kKeyCounts:
      return MakeKeyCounter(std::move(overflow));
    case kValueCounts:
    case kWeightedCounts:
      return MakeValueCounter(measure.kind == kWeightedCounts);
    case kSample:
      return MakeSampler(EmptySample(measure));
    case kNeighbours:
      return MakeNeighbourAccumulator(measure);
    default:
      return std::make_unique<RowCounter>();
  }
}

}  // namespace fireline
