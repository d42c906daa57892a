#include "engines/local/simd/byte_counts.h"

#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace fireline {
namespace {

TEST(ByteCounts, AgreeWithTheTextsMakingOnEveryInstructionSet) {
  const std::vector<std::string> characters = {"a", "b", "c", "é", "€", "😀"};
  std::mt19937 random(1);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (int round = 0; round < 200; ++round) {
      // As in a page, with gaps that hold anything, and with nulls.
      std::string page;
      page.reserve(1 << 16);
      std::vector<std::string_view> texts(1 + (random() % 100));
      std::vector<std::int64_t> lengths(texts.size());
      for (std::size_t row = 0; row < texts.size(); ++row) {
        if (random() % 4 == 0) continue;
        page.append(random() % 20 == 0 ? 30 : round % 5, round % 2 == 0 ? '\x80' : 'a');
        const std::size_t begin = page.size();
        lengths[row] = random() % 40;
        for (std::int64_t i = 0; i < lengths[row]; ++i) page += characters[random() % 6];
        texts[row] = std::string_view(page).substr(begin);
      }
      std::vector<std::int64_t> counts(texts.size());
      CountCharacters(texts, counts);
      ASSERT_EQ(counts, lengths);
      const std::string part = std::string("abcab").substr(0, 1 + (round % 5));
      CountCandidates(texts, part, counts);
      for (std::size_t row = 0; row < texts.size(); ++row) {
        ASSERT_TRUE(counts[row] > 0 || !texts[row].contains(part));
        ASSERT_TRUE(counts[row] == 0 || texts[row].contains('a'));
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace fireline
