#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "expr/expr.h"
#include "fireline/read_options.h"
#include "metrics/states/neighbours.h"
#include "metrics/states/quantiles.h"

namespace fireline {

/// The columns of another source in which a lookup's keys must be found.
struct Reference {
  std::string source;  ///< Files; empty if `table` is given.
  std::string table;
  std::vector<std::string> columns;
  ReadOptions read;
};

/// One question to an engine, about the rows where `filter` is true. Engines know nothing else:
/// every metric and rule is a function of the states that answer these.
struct Measure {
  /// Unless said otherwise, a row is skipped if any of `args` is null.
  enum class Kind {
    kCount,           ///< `CountState`; no `args`.
    kMinimum,         ///< `ExtremesState`
    kMaximum,         ///< `ExtremesState`
    kSum,             ///< `SumState`
    kMoments,         ///< `MomentsState` of a double.
    kComoments,       ///< `ComomentsState` of two doubles.
    kDistinctSketch,  ///< `DistinctSketchState`
    kQuantileSketch,  ///< `QuantileSketchState` of a double.
    kExactQuantiles,  ///< `ExactQuantilesState` of a double.
    kKeyCounts,       ///< `KeyCountsState`; null is a part of a key like any other.
    kValueCounts,     ///< `ValueCountsState`; null is a value.
    kWeightedCounts,  ///< The same, with a bigint weight as the last of `args`.
    kSample,          ///< `SampleState`; null is a value.
    kLookup,          ///< `LookupState`; null matches null.
    kQuery,           ///< `AnswerState`; no `args`, `filter` or `by`.
    kNeighbours,      ///< `NeighboursState` of the first of `args`; any others order the rows.
  };

  Kind kind = Kind::kCount;
  std::vector<ExprPtr> args;   ///< Bound, as are `filter` and `by`.
  ExprPtr filter;              ///< Null for every row.
  std::vector<ExprPtr> by;     ///< One state for each tuple of these.
  std::size_t examples = 0;    ///< For samples, lookups, key counts and neighbours.
  bool keeps_repeats = false;  ///< Whether examples are rows, rather than distinct tuples.
  /// For key counts and neighbours: what follows the key or the value in each example.
  std::vector<ExprPtr> shown;
  Trend trend;  ///< What neighbours must follow.
  SketchShape sketch;
  // What will be read from the state, for an engine that sends less than all of it.
  std::vector<double> quantiles;  ///< Empty for the whole of a sketch.
  bool interpolates = false;      ///< Whether exact quantiles may lie between two values.
  bool higher_moments = false;    ///< The third and the fourth.
  std::size_t top_bins = 0;       ///< 0 for all, of a value that is known to have few.
  std::int64_t least_rows = 0;    ///< With no `top_bins`, the bins that have fewer are not needed.
  Reference reference;
  std::string sql;
};

/// A suite's measures, each asked once however many rules need it.
class MeasureSet {
 public:
  /// The index of the measure, or of an earlier one that asks the same.
  std::size_t Add(Measure measure);

  [[nodiscard]] const std::vector<Measure>& measures() const { return measures_; }

 private:
  std::vector<Measure> measures_;
  std::map<std::string, std::size_t> index_;
};

}  // namespace fireline
