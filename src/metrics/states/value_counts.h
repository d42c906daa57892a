#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fireline/value.h"
#include "metrics/states/key_index.h"

namespace fireline {

/// How often each tuple of values occurs, or the sum of its rows' weights. Null is a value.
class ValueCountsState {
 public:
  /// `append_values` is called for a new key alone, to append its tuple to a vector.
  template <class AppendValues>
  void Add(Key key, Int128 count, AppendValues&& append_values) {
    const std::uint32_t bin = index_.Insert(key);
    if (bin == counts_.size()) {
      counts_.push_back(0);
      append_values(values_);
    }
    counts_[bin] += count;
  }

  void Merge(const ValueCountsState& other) {
    for (std::size_t bin = 0; bin < other.bins(); ++bin) {
      Add(other.index_.keys()[bin], other.counts_[bin],
          [&](std::vector<Value>& values) { values.append_range(other.Tuple(bin)); });
    }
  }

  [[nodiscard]] std::size_t bins() const { return counts_.size(); }
  [[nodiscard]] Int128 Count(std::size_t bin) const { return counts_[bin]; }
  [[nodiscard]] std::span<const Value> Tuple(std::size_t bin) const {
    const std::size_t width = values_.size() / bins();
    return std::span(values_).subspan(bin * width, width);
  }

  /// The order in which bins are listed: by falling count, and then by their first value.
  [[nodiscard]] bool RanksBefore(std::size_t left, std::size_t right) const {
    if (Count(left) != Count(right)) return Count(left) > Count(right);
    return Tuple(left)[0] < Tuple(right)[0];
  }

  /// The bins that a cluster counted and did not send.
  struct {
    std::int64_t bins = 0;
    Int128 count = 0;
  } unlisted;

 private:
  template <class>
  friend struct Stored;

  KeyIndex index_;
  std::vector<Int128> counts_;
  std::vector<Value> values_;
};

}  // namespace fireline
