#include "engines/local/simd/byte_counts.h"

#include <bit>
#include <cstring>
#include <vector>

#include "core/utf8.h"
#include "engines/local/eval/kernels/characters.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/local/simd/byte_counts.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fireline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Marks UTF-8's continuation bytes or, given a part, each place that has its first, middle and
/// last bytes. Then counts the marks within each text, all of which lie in `bytes`.
void CountMarks(std::string_view bytes, std::string_view part,
                std::span<const std::string_view> texts, std::int64_t* counts) {
  const hn::CappedTag<std::int8_t, 64> lanes;
  const auto* data = reinterpret_cast<const std::int8_t*>(bytes.data());
  const std::size_t last = part.empty() ? 0 : part.size() - 1;
  const std::size_t places = bytes.size() - std::min(bytes.size(), last);

  struct Word {
    std::uint64_t marks = 0;
    std::int64_t before = 0;
  };
  thread_local std::vector<Word> kept_words;
  kept_words.resize(std::max(kept_words.size(), (bytes.size() / 64) + 1));
  Word* const words = kept_words.data();

  const auto wanted = [&](std::size_t at) HWY_ATTR {
    return hn::Set(lanes, static_cast<std::int8_t>(part.empty() ? -64 : part[at]));
  };
  const auto first_byte = wanted(0);
  const auto middle_byte = wanted(last / 2);
  const auto last_byte = wanted(last);
  std::int64_t total = 0;
  for (std::size_t word = 0; word <= bytes.size() / 64; ++word) {
    std::uint64_t marks = 0;
    std::size_t at = 64 * word;
    for (; at + 64 > places && at < places; ++at) {
      const bool is_marked =
          part.empty() ? IsContinuationByte(bytes[at]) : bytes.substr(at).starts_with(part);
      marks |= std::uint64_t{is_marked} << (at % 64);
    }
    for (std::size_t bit = 0; at < places && bit < 64; bit += hn::Lanes(lanes)) {
      const auto* here = data + at + bit;
      const auto found = part.empty()
                             ? hn::Lt(hn::LoadU(lanes, here), first_byte)
                             : hn::And(hn::And(hn::Eq(hn::LoadU(lanes, here), first_byte),
                                               hn::Eq(hn::LoadU(lanes, here + last), last_byte)),
                                       hn::Eq(hn::LoadU(lanes, here + (last / 2)), middle_byte));
      marks |= hn::BitsFromMask(lanes, found) << bit;
    }
    words[word] = {marks, total};
    total += static_cast<std::int64_t>(hwy::PopCount(marks));
  }

  const auto marks_before = [words](std::size_t at) HWY_ATTR {
    const Word& word = words[at / 64];
    const std::uint64_t earlier = word.marks & ((std::uint64_t{1} << (at % 64)) - 1);
    return word.before + static_cast<std::int64_t>(hwy::PopCount(earlier));
  };
  for (const std::string_view text : texts) {
    const std::size_t begin =
        (std::bit_cast<std::uintptr_t>(text.data()) - std::bit_cast<std::uintptr_t>(data)) *
        static_cast<std::size_t>(!text.empty());
    *counts++ = total == 0 ? 0 : marks_before(begin + text.size()) - marks_before(begin);
  }
}

}  // namespace fireline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fireline {
namespace {

HWY_EXPORT(CountMarks);

/// Parquet puts a length between two texts. Anything wider may be another allocation's.
constexpr std::uintptr_t kWidestGap = 8;
constexpr std::size_t kFewestTextsOfRun = 8;

/// Counts marks in each run of texts that lie side by side, and has `count` do any others.
void CountInRuns(std::span<const std::string_view> texts, std::string_view part,
                 std::span<std::int64_t> counts, const auto& count) {
  for (std::size_t first = 0, row = 0; first < texts.size(); first = row) {
    while (row + 1 < texts.size() && texts[row].data() == nullptr) ++row;
    const char* const start = texts[row].data();
    auto end = std::bit_cast<std::uintptr_t>(start);
    for (; row < texts.size(); ++row) {
      // A null points nowhere, and comes too unpredictably for a branch.
      const auto begin = std::bit_cast<std::uintptr_t>(texts[row].data());
      const std::uintptr_t gap = (begin - end) * static_cast<std::uintptr_t>(begin != 0);
      if (gap > kWidestGap) break;
      end += gap + texts[row].size();
    }
    if (row - first < kFewestTextsOfRun) {
      for (std::size_t i = first; i < row; ++i) counts[i] = count(texts[i]);
      continue;
    }
    const std::string_view bytes(start, end - std::bit_cast<std::uintptr_t>(start));
    HWY_DYNAMIC_DISPATCH(CountMarks)(bytes, part, texts.subspan(first, row - first),
                                     &counts[first]);
  }
}

}  // namespace

void CountCharacters(std::span<const std::string_view> texts, std::span<std::int64_t> counts) {
  CountInRuns(texts, {}, counts,
              [](std::string_view text) { return std::ssize(text) - CharacterCount(text); });
  for (std::size_t row = 0; row < texts.size(); ++row)
    counts[row] = std::ssize(texts[row]) - counts[row];
}

void CountCandidates(std::span<const std::string_view> texts, std::string_view part,
                     std::span<std::int64_t> counts) {
  CountInRuns(texts, part, counts, [&](std::string_view text) { return text.contains(part); });
}

}  // namespace fireline
#endif
