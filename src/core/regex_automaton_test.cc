#include "core/regex_automaton.h"

#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "core/regex.h"
#include "testing/results.h"

namespace fireline {
namespace {

std::string RandomJoin(std::mt19937& random, const std::vector<std::string>& pieces, int most) {
  std::string joined;
  for (auto left = random() % most; left > 0; --left) joined += pieces[random() % pieces.size()];
  return joined;
}

TEST(RegexAutomaton, AgreesWithPcre2WhereverItDecides) {
  const std::vector<std::string> syntax = {
      "a",    "b",    "ab",    "k",     "é",     ".",     "\\.", "[ab]",    "[^a]",       "\\d",
      "\\s",  "\\W",  "(",     "(?:",   ")",     ")",     "|",   "*",       "+",          "?",
      "{2}",  "{1,}", "{0,2}", "^",     "$",     "\\z",   "\\n", "(?i)",    "(?iu)",      "(?s)",
      "(?d)", "(?m)", "\\b",   "(a|b)", "(ab)*", "(?=a)", "\\1", "\\p{Lu}", "[a-z&&[^b]]"};
  const std::vector<std::string> letters = {"a", "a", "b",  "b",  "A", "K",     "1",
                                            " ", ".", "\n", "\r", "é", "\u212A"};
  std::mt19937 random(1);
  std::vector<std::string> owned(100);
  for (std::string& text : owned) text = RandomJoin(random, letters, 7);
  const std::vector<std::string_view> texts(std::from_range, owned);
  std::vector<std::uint32_t> rows(texts.size());
  std::ranges::iota(rows, 0);
  int decided = 0;
  for (int round = 0; round < 6000; ++round) {
    const std::string pattern = RandomJoin(random, syntax, 8);
    const Result<Regex> regex = Regex::Compile(pattern);
    const auto outline = regex ? RegexOutline::Of(pattern) : std::nullopt;
    const auto automaton = outline.and_then(RegexAutomaton::Of);
    if (!automaton) continue;
    std::vector<std::uint8_t> outcomes(texts.size());
    automaton->Run(texts, rows, outcomes);
    for (const std::uint32_t row : rows) {
      const bool found = Unwrap(regex->Find(texts[row])).has_value();
      ASSERT_TRUE(!found || texts[row].contains(outline->RequiredText())) << pattern;
      if (outcomes[row] == RegexAutomaton::kUndecided) continue;
      ASSERT_EQ(outcomes[row], found) << pattern << " on " << texts[row];
      ++decided;
    }
  }
  EXPECT_GT(decided, 100'000);
}

TEST(RegexAutomaton, LeavesWhatWouldBeTooLarge) {
  for (const char* pattern : {"a.{30}b", "(a{1000}){1000}", "((){999}){999}"})
    EXPECT_FALSE(RegexAutomaton::Of(RegexOutline::Of(pattern).value())) << pattern;
  EXPECT_EQ(RegexOutline::Of("x?https?://(ab|c)")->RequiredText(), "http");
}

}  // namespace
}  // namespace fireline
