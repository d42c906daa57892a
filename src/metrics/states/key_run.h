#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "metrics/states/key_counts.h"

namespace fireline {

/// Keys, sorted by their partition.
struct KeyCountsState::Run {
  static constexpr int kPartitionBits = 10;
  static constexpr std::size_t kPartitions = std::size_t{1} << kPartitionBits;
  static std::size_t PartitionOf(std::uint64_t low) { return low >> (64 - kPartitionBits); }

  struct Arrays {
    std::vector<std::uint64_t> lows;
    std::vector<std::uint64_t> highs;  ///< Empty if all are 0.
    std::vector<std::int64_t> counts;  ///< Empty if all are 1.
    /// Where each partition starts, and the last ends. Without them the run is searched, and so
    /// must be in memory.
    std::vector<std::uint32_t> starts;
  };

  /// Some partitions of a run, which point into it or into their own buffers.
  struct Part {
    Arrays buffers;
    std::span<const std::uint64_t> lows;
    std::span<const std::uint64_t> highs;
    std::span<const std::int64_t> counts;
  };

  Run(Arrays arrays, const std::shared_ptr<Overflow>& overflow);

  void Read(std::size_t first_partition, std::size_t end_partition, Part& part) const;

  std::vector<std::uint32_t> starts;
  KeptArray<std::uint64_t> lows;
  KeptArray<std::uint64_t> highs;
  KeptArray<std::int64_t> counts;
};

}  // namespace fireline
