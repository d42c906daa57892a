#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engines/local/column/column.h"
#include "engines/local/column/per_entry.h"
#include "metrics/states/key_index.h"

namespace fireline {

/// One key for each row's values in the columns, equal where Spark would group rows together.
/// Integers of any width give the same keys.
std::vector<Key> KeysOf(std::span<const Column> columns);

/// The same for batch after batch, with each dictionary's entries hashed once.
class KeyMaker {
 public:
  void Append(std::span<const Column> columns, std::vector<Key>& keys);

 private:
  std::vector<PerEntry<Key>> entries_;  ///< For each column.
};

/// Spark's `xxhash64` of each value of a flat column.
std::vector<std::uint64_t> SparkHashes(const Column& column);

}  // namespace fireline
