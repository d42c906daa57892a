#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "metrics/states/key_index.h"
#include "metrics/states/overflow.h"
#include "metrics/states/samples.h"

namespace fireline {

/// How many keys occur once, twice, and so on: all that uniqueness and entropy need.
struct KeySpectrum {
  std::map<std::int64_t, std::int64_t> keys_by_count;

  [[nodiscard]] std::int64_t Rows() const;
  [[nodiscard]] std::int64_t DistinctKeys() const;
  [[nodiscard]] std::int64_t UniqueKeys() const;
};

/// How often each key occurs, without the keys' values.
///
/// One big hash table would miss the cache on every row. Instead keys are kept in runs, each
/// sorted by partition, so that merging copies nothing and counting takes one small partition at
/// a time. A key costs 8 or 16 bytes, in memory or on disk.
class KeyCountsState {
 public:
  /// `counts` is empty if each key stands for one row. Keys may repeat.
  void Add(std::span<const Key> keys, std::span<const std::int64_t> counts = {});
  void Merge(const KeyCountsState& other);

  /// Fills `spectrum`. Call it after the last change.
  void Summarise(int threads);
  /// The keys that occur at least this often, or any `most` of them.
  [[nodiscard]] KeyIndex KeysWithCount(std::int64_t at_least, std::size_t most = SIZE_MAX) const;

  KeySpectrum spectrum;
  SampleState repeated;  ///< The first keys that occur more than once, if the measure asks.
  std::shared_ptr<Overflow> overflow;  ///< Null to keep all in memory.

 private:
  template <class>
  friend struct Stored;

  struct Run;

  using PartitionVisitor = std::function<void(std::span<const Key>, std::span<const std::int64_t>)>;

  /// Visits the distinct keys and their counts in one of `shares` parts of the key space. With
  /// `lone`, keys that plainly occur once may be counted there instead.
  void Count(std::size_t share, std::size_t shares, const PartitionVisitor& visit,
             std::int64_t* lone = nullptr) const;
  /// Enough that a share's keys, if they are on disk, are soon read and take little memory.
  [[nodiscard]] std::size_t Shares() const;
  /// Small files leave a run each, and every run costs each partition a miss of the cache.
  void JoinShortRuns();
  void Compact();

  std::vector<std::shared_ptr<const Run>> runs_;
  std::size_t entries_ = 0;
  std::size_t entries_when_compacted_ = 0;
};

}  // namespace fireline
