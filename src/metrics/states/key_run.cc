#include "metrics/states/key_run.h"

#include <algorithm>
#include <utility>

namespace fireline {

KeyCountsState::Run::Run(Arrays arrays, const std::shared_ptr<Overflow>& overflow)
    : starts(std::move(arrays.starts)),
      lows(std::move(arrays.lows), overflow),
      highs(std::move(arrays.highs), overflow),
      counts(std::move(arrays.counts), overflow) {}

void KeyCountsState::Run::Read(std::size_t first_partition, std::size_t end_partition,
                               Part& part) const {
  const auto start_of = [&](std::size_t partition) -> std::size_t {
    if (!starts.empty()) return starts[partition];
    const auto all = lows.Slice(0, lows.size(), part.buffers.lows);
    return std::ranges::lower_bound(all, partition, {}, PartitionOf) - all.begin();
  };
  const std::size_t begin = start_of(first_partition);
  const std::size_t end = start_of(end_partition);
  part.lows = lows.Slice(begin, end, part.buffers.lows);
  part.highs = highs.Slice(begin, end, part.buffers.highs);
  part.counts = counts.Slice(begin, end, part.buffers.counts);
}

}  // namespace fireline
