#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "fireline/value.h"

namespace fireline {

/// The first few distinct tuples, or rows. Merging in file order keeps the first by position.
struct SampleState {
  std::size_t limit = 0;
  std::vector<std::vector<Value>> rows;
  std::string first_place;  ///< Where the first is in a text file, such as `line 7`.
  bool keeps_repeats = false;

  [[nodiscard]] bool full() const { return rows.size() >= limit; }

  void Add(const std::vector<Value>& row) {
    if (!full() && (keeps_repeats || !std::ranges::contains(rows, row))) rows.push_back(row);
  }

  void Merge(const SampleState& later) {
    if (rows.empty()) first_place = later.first_place;
    for (const std::vector<Value>& row : later.rows) Add(row);
  }
};

/// The rows that have no match in another source.
struct LookupState {
  std::int64_t missing = 0;
  SampleState examples;

  void Merge(const LookupState& later) {
    missing += later.missing;
    examples.Merge(later.examples);
  }
};

}  // namespace fireline
