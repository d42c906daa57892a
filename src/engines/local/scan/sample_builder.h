#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "engines/local/scan/accumulator.h"
#include "engines/local/scan/hashing.h"

namespace fireline {

inline std::vector<Value> TupleAt(std::span<const Column> columns, std::size_t row) {
  std::vector<Value> tuple;
  tuple.reserve(columns.size());
  for (const Column& column : columns) tuple.push_back(column.At(row));
  return tuple;
}

/// Builds a sample from rows that are offered in order.
class SampleBuilder {
 public:
  explicit SampleBuilder(SampleState empty) : state_(std::move(empty)) {}

  [[nodiscard]] bool full() const { return state_.full(); }

  /// Offers the rows whose numbers are `chosen`.
  void Offer(const MeasuredRows& rows, const auto& chosen) {
    if (full() || chosen.empty()) return;
    const std::vector<Key> keys = state_.keeps_repeats ? std::vector<Key>() : KeysOf(rows.args);
    for (const std::size_t row : chosen) {
      if (!state_.keeps_repeats && seen_.Insert(keys[row]) < state_.rows.size()) continue;
      if (state_.rows.empty()) state_.first_place = rows.place(row);
      state_.rows.push_back(TupleAt(rows.args, row));
      if (full()) return;
    }
  }

  SampleState Finish() { return std::move(state_); }

 private:
  SampleState state_;
  KeyIndex seen_;
};

}  // namespace fireline
