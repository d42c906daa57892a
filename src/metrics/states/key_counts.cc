#include "metrics/states/key_counts.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "core/parallel.h"
#include "metrics/states/key_run.h"

namespace fireline {
namespace {

/// Keys that are counted together, few enough for their table to stay in the cache.
constexpr std::size_t kKeysPerPass = 16'384;
/// Below this, the memory that repeated keys waste is not worth a pass to win back. Not far above
/// it, the keys would have left the cache before that pass.
constexpr std::size_t kEntriesWorthCompacting = 2'000'000;

/// Runs are new memory, which takes half as long to get in one call as in a fault for each page.
std::vector<std::uint64_t> MappedAtOnce(std::size_t count) {
  static const std::size_t page = getpagesize();
  std::vector<std::uint64_t> words;
  words.reserve(count);
  void* first = words.data();
  std::size_t size = count * sizeof(std::uint64_t);
  if (std::align(page, 4 * page, first, size) != nullptr) madvise(first, size, MADV_POPULATE_WRITE);
  words.resize(count);
  return words;
}

/// Tells the keys that are alone in their slot of a sparse table, and so occur once, from those
/// that may not. It takes two bits a slot, and no branch.
class CrowdFilter {
 public:
  void Reset(std::size_t keys) { words_.assign(std::bit_ceil((keys / 4) + 1), {}); }

  void Add(std::uint64_t hash) {
    Word& word = words_[(hash >> 6) & (words_.size() - 1)];
    const std::uint64_t bit = std::uint64_t{1} << (hash % 64);
    word.twice |= word.once & bit;
    word.once |= bit;
  }

  [[nodiscard]] std::size_t IsCrowded(std::uint64_t hash) const {
    return words_[(hash >> 6) & (words_.size() - 1)].twice >> (hash % 64) & 1;
  }

 private:
  struct Word {
    std::uint64_t once = 0;
    std::uint64_t twice = 0;
  };

  std::vector<Word> words_;
};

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
  std::array<std::uint32_t, Run::kPartitions + 1> next{};
  std::uint64_t high_bits = 0;
  for (const Key& key : keys) {
    ++next[Run::PartitionOf(key.low)];
    high_bits |= key.high;
  }
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  const bool counted = std::ranges::any_of(counts, [](std::int64_t count) { return count != 1; });
  Run::Arrays run;
  if (keys.size() > Run::kPartitions) run.starts.assign(next.begin(), next.end());
  run.lows = MappedAtOnce(keys.size());
  if (high_bits != 0) run.highs = MappedAtOnce(keys.size());
  run.counts.resize(counted ? keys.size() : 0);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::size_t place = next[Run::PartitionOf(keys[i].low)]++;
    run.lows[place] = keys[i].low;
    if (high_bits != 0) run.highs[place] = keys[i].high;
    if (counted) run.counts[place] = counts[i];
  }
  runs_.push_back(std::make_shared<const Run>(std::move(run), overflow));
  entries_ += keys.size();
}

void KeyCountsState::Merge(const KeyCountsState& other) {
  runs_.append_range(other.runs_);
  entries_ += other.entries_;
  if (!overflow) overflow = other.overflow;
  JoinShortRuns();
  if (entries_ > std::max(kEntriesWorthCompacting, 4 * entries_when_compacted_)) Compact();
}

void KeyCountsState::JoinShortRuns() {
  constexpr std::size_t kShortRun = 8'192;
  constexpr std::size_t kRunsToJoin = 32;
  const auto is_short = [](const auto& run) { return run->lows.size() < kShortRun; };
  if (runs_.size() < kRunsToJoin) return;
  const auto last = std::span(runs_).last(kRunsToJoin);
  if (!std::ranges::all_of(last, is_short)) return;
  std::vector<Key> keys;
  std::vector<std::int64_t> counts;
  Run::Part part;
  for (const auto& run : last) {
    run->Read(0, Run::kPartitions, part);
    for (std::size_t i = 0; i < part.lows.size(); ++i) {
      keys.push_back({part.lows[i], part.highs.empty() ? 0 : part.highs[i]});
      counts.push_back(part.counts.empty() ? 1 : part.counts[i]);
    }
  }
  runs_.resize(runs_.size() - kRunsToJoin);
  entries_ -= keys.size();
  Add(keys, counts);
}

std::size_t KeyCountsState::Shares() const {
  constexpr std::size_t kMostKeysOfShare = 1 << 20;
  const std::size_t for_threads = std::clamp<std::size_t>(entries_ / (8 * kKeysPerPass), 1, 64);
  return std::min(Run::kPartitions, std::max(for_threads, entries_ / kMostKeysOfShare));
}

void KeyCountsState::Compact() {
  entries_when_compacted_ = entries_;
  // Partitions are alike, so one tells whether keys repeat enough to pay for the pass.
  std::size_t distinct = 0;
  Count(0, Run::kPartitions, [&](auto keys, auto /*counts*/) { distinct += keys.size(); });
  if (2 * distinct * Run::kPartitions > entries_) return;
  KeyCountsState compacted;
  compacted.overflow = overflow;
  for (std::size_t share = 0, shares = Shares(); share < shares; ++share)
    Count(share, shares, [&](auto keys, auto counts) { compacted.Add(keys, counts); });
  runs_ = std::move(compacted.runs_);
  entries_ = entries_when_compacted_ = compacted.entries_;
}

void KeyCountsState::Count(std::size_t share, std::size_t shares, const PartitionVisitor& visit,
                           std::int64_t* lone) const {
  const std::size_t first = Run::kPartitions * share / shares;
  const std::size_t last = Run::kPartitions * (share + 1) / shares;
  const std::size_t step =
      std::max<std::size_t>(1, Run::kPartitions * kKeysPerPass / (entries_ + 1));
  std::vector<Run::Part> parts(runs_.size());
  for (std::size_t r = 0; r < runs_.size(); ++r) runs_[r]->Read(first, last, parts[r]);
  std::vector<std::size_t> cursors(runs_.size());
  std::vector<std::size_t> ends(runs_.size());
  CrowdFilter crowds;
  std::vector<std::uint32_t> crowded;
  KeyIndex index;
  std::vector<std::int64_t> counts;
  for (std::size_t begin = first; begin < last; begin += step, cursors = ends) {
    const std::size_t end = std::min(begin + step, last);
    const std::size_t expected = entries_ * (end - begin) / Run::kPartitions;
    crowds.Reset(lone != nullptr ? expected : 0);
    for (std::size_t r = 0; r < parts.size(); ++r) {
      const std::span lows = parts[r].lows;
      std::size_t i = cursors[r];
      for (; i < lows.size() && Run::PartitionOf(lows[i]) < end; ++i) {
        if (lone != nullptr) crowds.Add(lows[i]);
      }
      ends[r] = i;
    }
    // Room to spare, since a sparse table has fewer collisions to mispredict.
    index.Reset(lone != nullptr ? 2 * index.size() : 2 * expected);
    counts.clear();
    for (std::size_t r = 0; r < parts.size(); ++r) {
      const Run::Part& run = parts[r];
      const bool takes_all = lone == nullptr || !run.counts.empty();
      crowded.resize(std::max(crowded.size(), ends[r] - cursors[r]));
      std::size_t kept = 0;
      for (std::size_t i = cursors[r], stop = ends[r]; i < stop; ++i) {
        crowded[kept] = i;
        kept += crowds.IsCrowded(run.lows[i]) | static_cast<std::size_t>(takes_all);
      }
      if (!takes_all) *lone += static_cast<std::int64_t>(ends[r] - cursors[r] - kept);
      for (const std::size_t i : std::span(crowded).first(kept)) {
        const std::uint32_t key = index.Insert({run.lows[i], run.highs.empty() ? 0 : run.highs[i]});
        if (key == counts.size()) counts.push_back(0);
        counts[key] += run.counts.empty() ? 1 : run.counts[i];
      }
    }
    visit(index.keys(), counts);
  }
}

void KeyCountsState::Summarise(int threads) {
  std::vector<KeySpectrum> parts(Shares());
  ParallelFor(parts.size(), threads, [&](std::size_t share) {
    std::int64_t unique = 0;
    const auto tally = [&](auto /*keys*/, std::span<const std::int64_t> counts) {
      for (const std::int64_t count : counts) {
        ++(count == 1 ? unique : parts[share].keys_by_count[count]);
      }
    };
    Count(share, parts.size(), tally, &unique);
    if (unique > 0) parts[share].keys_by_count[1] += unique;
  });
  spectrum = {};
  for (const KeySpectrum& part : parts) {
    for (const auto& [count, keys] : part.keys_by_count) spectrum.keys_by_count[count] += keys;
  }
}

KeyIndex KeyCountsState::KeysWithCount(std::int64_t at_least, std::size_t most) const {
  KeyIndex found;
  std::int64_t lone = 0;
  for (std::size_t share = 0, shares = Shares(); share < shares && found.size() < most; ++share) {
    Count(
        share, shares,
        [&](std::span<const Key> keys, std::span<const std::int64_t> counts) {
          for (std::size_t i = 0; i < keys.size() && found.size() < most; ++i) {
            if (counts[i] >= at_least) found.Insert(keys[i]);
          }
        },
        at_least > 1 ? &lone : nullptr);
  }
  // Most keys that are looked up are absent, which a sparse table tells without a misprediction.
  if (found.size() < kKeysPerPass) found.Reserve(8 * found.size());
  return found;
}

}  // namespace fireline
