#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace fireline {

/// HyperLogLog++ with the 512 registers of Spark's `approx_count_distinct`, whose standard error
/// is under 5%. Given Spark's hash of each value, it gives Spark's estimate.
class DistinctSketchState {
 public:
  void Add(std::uint64_t hash) {
    const auto rank = static_cast<std::uint8_t>(
        std::countl_zero((hash << kIndexBits) | (std::uint64_t{1} << (kIndexBits - 1))) + 1);
    std::uint8_t& highest = registers_[hash >> (64 - kIndexBits)];
    highest = std::max(highest, rank);
  }

  void Merge(const DistinctSketchState& other);
  [[nodiscard]] std::int64_t Estimate() const;

 private:
  template <class>
  friend struct Stored;

  static constexpr int kIndexBits = 9;

  std::array<std::uint8_t, 1 << kIndexBits> registers_{};
};

}  // namespace fireline
