#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "engines/local/column/column.h"
#include "metrics/state.h"

namespace fireline {

/// Some rows of one batch that passed a measure's filter and are in one group.
struct MeasuredRows {
  std::size_t count = 0;
  std::span<const Column> args;  ///< Then what the measure shows, while examples are wanted.
  /// Where the nth of them is in a text file; empty for other files.
  std::function<std::string(std::size_t)> place;
};

/// Turns batches into the state of one measure, for one group of one chunk.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  virtual void Add(const MeasuredRows& rows) = 0;
  /// Whether no further row can change the state.
  [[nodiscard]] virtual bool Satisfied() const { return false; }
  [[nodiscard]] virtual bool WantsExamples() const { return false; }
  virtual State Finish() = 0;
};

/// For every kind of measure but a lookup, a query, and neighbours that must be sorted.
std::unique_ptr<Accumulator> MakeAccumulator(const Measure& measure,
                                             std::shared_ptr<Overflow> overflow = nullptr);

std::unique_ptr<Accumulator> MakeNeighbourAccumulator(const Measure& measure);

// Those that work on keys.
std::unique_ptr<Accumulator> MakeKeyCounter(std::shared_ptr<Overflow> overflow);
std::unique_ptr<Accumulator> MakeValueCounter(bool weighted);
/// With `only`, which must outlive it, it takes just the rows whose first `key_columns` are there.
std::unique_ptr<Accumulator> MakeSampler(SampleState empty, const KeyIndex* only = nullptr,
                                         std::size_t key_columns = 0);
/// `known` must outlive it.
std::unique_ptr<Accumulator> MakeLookup(const KeyIndex& known, std::size_t examples);

}  // namespace fireline
