#include "expr/parser.h"

#include <gmock/gmock.h>

#include "expr/lexer.h"
#include "testing/results.h"

namespace fireline {
namespace {

using testing::HasSubstr;

std::string ParseError(const std::string& sql) { return MessageOf(ParseExpression(sql)); }

std::string Repeated(std::string_view text, int times) {
  std::string repeated;
  while (times-- > 0) repeated += text;
  return repeated;
}

TEST(Lexer, SeesThroughCommentsAndQuotes) {
  std::vector<std::string> texts;
  for (const Token& token :
       Unwrap(Tokenize("SELECT*/* a /* b */ c */`x``y`,'--;'<=>1.5e3D;2nd -- z"))) {
    texts.push_back(token.text);
  }
  EXPECT_THAT(texts,
              testing::ElementsAre("SELECT", "*", "x`y", ",", "--;", "<=>", "1.5e3D", ";", "2nd"));
}

TEST(Parser, SaysWhereTheSyntaxIsWrong) {
  EXPECT_EQ(ParseError("é > > 1"),
            "syntax error at position 5 of 'é > > 1': expected a value, found '>'");
  EXPECT_EQ(ParseError("f(a"), "syntax error at the end of 'f(a': expected ')'");
  EXPECT_EQ(ParseError("a = 'b"), "the quote at position 5 is not closed");
  EXPECT_EQ(ParseError("a /* b"), "the comment at position 3 is not closed");
  EXPECT_THAT(ParseError("a; drop table t"), HasSubstr("expected an operator, found ';'"));
  EXPECT_THAT(ParseError("a::strng"), HasSubstr("did you mean 'string'?"));
}

TEST(Parser, NamesWhatItDoesNotSupport) {
  EXPECT_THAT(ParseError("a in (select b from t)"), HasSubstr("subquery"));
  EXPECT_THAT(ParseError("exists(a, x -> x > 1)"), HasSubstr("lambda"));
  EXPECT_THAT(ParseError("count(*) > 1"), HasSubstr("aggregate or window"));
  EXPECT_THAT(ParseError("lag(a) over (order by b)"), HasSubstr("aggregate or window"));
}

TEST(Parser, KeywordsCanNameColumns) {
  for (const char* sql : {"date > 1", "interval - 1 > 0", "end is null", "timestamp < x"}) {
    EXPECT_EQ(ParseError(sql), "(no error)");
  }
}

TEST(Parser, RefusesWhatWouldOverflowTheStack) {
  EXPECT_EQ(ParseError(Repeated("f(", 200) + "1" + Repeated(")", 200)), "(no error)");
  for (const char* opener : {"(", "not ", "- ", "f(", "a[", "case when ", "position("}) {
    EXPECT_THAT(ParseError(Repeated(opener, 5'000)), HasSubstr("more than 200 levels")) << opener;
  }
  for (const char* link : {" + 1", "[0]", "::int"}) {
    EXPECT_THAT(ParseError("a" + Repeated(link, 5'000)), HasSubstr("more than 1000 operators"));
  }
  EXPECT_THAT(MessageOf(ParseType(Repeated("array<", 5'000))), HasSubstr("more than 200 levels"));
}

TEST(Parser, ParametersAreValuesAndNeverSql) {
  const Parameters given = {{"n", "-5"}, {"code", "007"}, {"name", "x' or '1'='1"}};
  const auto value_of = [&](const char* sql) {
    return Unwrap(ParseExpression(sql, given))->literal;
  };
  EXPECT_EQ(value_of("${n}"), Value::Integer(-5));
  EXPECT_EQ(value_of("${code}"), Value::String("007"));
  EXPECT_EQ(value_of("${name}"), Value::String("x' or '1'='1"));
  EXPECT_EQ(value_of("'<${name}> ${'"), Value::String("<x' or '1'='1> ${"));
  EXPECT_EQ(value_of("interval ${n} seconds").integer(), -5'000'000);

  const Error missing = ParseExpression("${day}", given).error();
  EXPECT_EQ(missing.kind, ErrorKind::kUsage);
  EXPECT_THAT(missing.message, HasSubstr("--param day="));
}

TEST(Parser, ReadsTypes) {
  EXPECT_EQ(Unwrap(ParseType("LONG")).ToString(), "bigint");
  EXPECT_EQ(Unwrap(ParseType("map<string, array<struct<a: numeric(10, 2)>>>")).ToString(),
            "map<string,array<struct<a:decimal(10,2)>>>");
  EXPECT_THAT(MessageOf(ParseType("decimal(2, 3)")), HasSubstr("scale"));
}

}  // namespace
}  // namespace fireline
