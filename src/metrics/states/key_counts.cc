#include "metrics/states/key_counts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "core/parallel.h"

namespace fireline {
namespace {

constexpr int kPartitionBits = 10;
constexpr std::size_t kPartitions = std::size_t{1} << kPartitionBits;
/// Keys that are counted together, few enough for their table to stay in the cache.
constexpr std::size_t kKeysPerPass = 16'384;
/// Below this, the memory that repeated keys waste is not worth a pass to win back.
constexpr std::size_t kEntriesWorthCompacting = 16'000'000;

std::size_t PartitionOf(std::uint64_t low) { return low >> (64 - kPartitionBits); }

}  // namespace

std::int64_t KeySpectrum::Rows() const {
  std::int64_t rows = 0;
  for (const auto& [count, keys] : keys_by_count) rows += count * keys;
  return rows;
}

std::int64_t KeySpectrum::DistinctKeys() const {
  std::int64_t distinct = 0;
  for (const auto& [count, keys] : keys_by_count) distinct += keys;
  return distinct;
}

std::int64_t KeySpectrum::UniqueKeys() const {
  const auto once = keys_by_count.find(1);
  return once == keys_by_count.end() ? 0 : once->second;
}

void KeyCountsState::Add(std::span<const Key> keys, std::span<const std::int64_t> counts) {
  if (keys.empty()) return;
  std::array<std::size_t, kPartitions> next{};
  std::uint64_t high_bits = 0;
  for (const Key& key : keys) {
    ++next[PartitionOf(key.low)];
    high_bits |= key.high;
  }
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
  const bool counted = std::ranges::any_of(counts, [](std::int64_t count) { return count != 1; });
  Run run;
  run.lows.resize(keys.size());
  run.highs.resize(high_bits != 0 ? keys.size() : 0);
  run.counts.resize(counted ? keys.size() : 0);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::size_t place = next[PartitionOf(keys[i].low)]++;
    run.lows[place] = keys[i].low;
    if (high_bits != 0) run.highs[place] = keys[i].high;
    if (counted) run.counts[place] = counts[i];
  }
  runs_.push_back(std::make_shared<const Run>(std::move(run)));
  entries_ += keys.size();
}

void KeyCountsState::Merge(const KeyCountsState& other) {
  runs_.append_range(other.runs_);
  entries_ += other.entries_;
  if (entries_ > std::max(kEntriesWorthCompacting, 4 * entries_when_compacted_)) Compact();
}

void KeyCountsState::Compact() {
  KeyCountsState compacted;
  Count(0, 1, [&](auto keys, auto counts) { compacted.Add(keys, counts); });
  runs_ = std::move(compacted.runs_);
  entries_ = entries_when_compacted_ = compacted.entries_;
}

void KeyCountsState::Count(std::size_t share, std::size_t shares,
                           const PartitionVisitor& visit) const {
  const std::size_t first = kPartitions * share / shares;
  const std::size_t last = kPartitions * (share + 1) / shares;
  const std::size_t step = std::max<std::size_t>(1, kPartitions * kKeysPerPass / (entries_ + 1));
  std::vector<std::size_t> cursors;
  cursors.reserve(runs_.size());
  for (const auto& run : runs_) {
    cursors.push_back(std::ranges::lower_bound(run->lows, first, {}, PartitionOf) -
                      run->lows.begin());
  }
  KeyIndex index;
  std::vector<std::int64_t> counts;
  for (std::size_t begin = first; begin < last; begin += step) {
    const std::size_t end = std::min(begin + step, last);
    // Twice the expected keys, since a sparse table has fewer collisions to mispredict.
    index.Reset(2 * entries_ * (end - begin) / kPartitions);
    counts.clear();
    for (std::size_t r = 0; r < runs_.size(); ++r) {
      const Run& run = *runs_[r];
      std::size_t i = cursors[r];
      for (; i < run.lows.size() && PartitionOf(run.lows[i]) < end; ++i) {
        const std::uint32_t key = index.Insert({run.lows[i], run.highs.empty() ? 0 : run.highs[i]});
        if (key == counts.size()) counts.push_back(0);
        counts[key] += run.counts.empty() ? 1 : run.counts[i];
      }
      cursors[r] = i;
    }
    visit(index.keys(), counts);
  }
}

void KeyCountsState::Summarise(int threads) {
  std::vector<KeySpectrum> parts(std::clamp<std::size_t>(entries_ / (8 * kKeysPerPass), 1, 64));
  ParallelFor(parts.size(), threads, [&](std::size_t share) {
    Count(share, parts.size(), [&](auto /*keys*/, std::span<const std::int64_t> counts) {
      std::int64_t unique = 0;
      for (const std::int64_t count : counts) {
        ++(count == 1 ? unique : parts[share].keys_by_count[count]);
      }
      if (unique > 0) parts[share].keys_by_count[1] += unique;
    });
  });
  spectrum = {};
  for (const KeySpectrum& part : parts) {
    for (const auto& [count, keys] : part.keys_by_count) spectrum.keys_by_count[count] += keys;
  }
}

KeyIndex KeyCountsState::KeysWithCount(std::int64_t at_least) const {
  KeyIndex found;
  Count(0, 1, [&](std::span<const Key> keys, std::span<const std::int64_t> counts) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (counts[i] >= at_least) found.Insert(keys[i]);
    }
  });
  // Most keys that are looked up are absent, which a sparse table tells without a misprediction.
  if (found.size() < kKeysPerPass) found.Reserve(8 * found.size());
  return found;
}

}  // namespace fireline
