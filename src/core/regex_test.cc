#include "core/regex.h"

#include <gmock/gmock.h>

#include "testing/results.h"

// What patterns mean is tested against Spark, in tests/data/spark_answers.txt.

namespace fireline {
namespace {

using testing::HasSubstr;

bool Finds(std::string_view pattern, std::string_view text) {
  return Unwrap(Unwrap(Regex::Compile(pattern)).Find(text)).has_value();
}

TEST(Regex, SaysWhatIsWrongWithAPattern) {
  EXPECT_EQ(MessageOf(Regex::Compile("[a")),
            "the regular expression '[a' is not valid: a ']' is missing");
  EXPECT_THAT(MessageOf(Regex::Compile("(a")), HasSubstr("missing closing parenthesis"));
  EXPECT_THAT(MessageOf(Regex::Compile(R"(\p{InGreek})")), HasSubstr("not supported"));
  EXPECT_THAT(MessageOf(Regex::Compile(std::string(100'000, '['))), HasSubstr("nest too deeply"));
}

TEST(Regex, QuotedTextMatchesOnlyItself) {
  const std::string text = "a.b*\\E\\Q[é] #\n$";
  EXPECT_TRUE(Finds("(?x)^" + QuoteRegex(text) + "$", text));
  EXPECT_FALSE(Finds(QuoteRegex("a.b"), "axb"));
}

TEST(Regex, SearchesPastBytesThatAreNotUtf8) {
  EXPECT_TRUE(Finds("z$", "\xFF\xC3z"));
  EXPECT_FALSE(Finds("é", "\xC3"));
}

TEST(Regex, MatchesLongValues) { EXPECT_TRUE(Finds("^(a|b)*$", std::string(1'000'000, 'a'))); }

TEST(Regex, RunawayBacktrackingIsAnErrorAndNotAMiss) {
  const Regex regex = Unwrap(Regex::Compile("^(a+)+$"));
  EXPECT_THAT(MessageOf(regex.Find(std::string(60, 'a') + "!")), HasSubstr("backtracks too much"));
}

}  // namespace
}  // namespace fireline
