#include "engines/sql/embedded_query.h"

#include <gmock/gmock.h>

#include "testing/results.h"

namespace fireline {
namespace {

/// With single spaces, and at noon on 1970-01-02.
std::string Embedded(std::string_view sql, Dialect dialect) {
  const Parameters parameters = {{"n", "-3"}, {"who", R"(x'\ ${n})"}, {"day", "2031-06-10"}};
  const Result<std::string> query = EmbedQuery(sql, dialect, parameters, 129'600'000'000);
  if (!query) return query.error().message;
  std::string spaced;
  for (const char c : *query) {
    if (c != ' ' || !spaced.ends_with(' ')) spaced += c;
  }
  return spaced.substr(0, spaced.find_last_not_of(' ') + 1);
}

TEST(EmbedQuery, DropsCommentsAndTheSemicolonButKeepsHints) {
  EXPECT_EQ(
      Embedded("SELECT /*+ COALESCE(1) */ X'0A', r'\\d' /* a */ FROM t; -- b", Dialect::kSpark),
      "SELECT /*+ COALESCE(1) */ X'0A', r'\\d' FROM t");
}

TEST(EmbedQuery, ParametersStayValues) {
  EXPECT_EQ(Embedded("SELECT 1 -${n}, ${who}, DATE '${day}'", Dialect::kSpark),
            R"(SELECT 1 - (-3) , 'x\'\\ \u0024{n}' , DATE '2031-06-10')");
  EXPECT_EQ(Embedded("SELECT '\\', '<${who}>'", Dialect::kTrino), R"(SELECT '\', '<x''\ ${n}>')");
  EXPECT_THAT(Embedded("SELECT ${other}", Dialect::kTrino), testing::HasSubstr("--param other="));
}

TEST(EmbedQuery, NamesAndTheClockSuitTheDialect) {
  EXPECT_EQ(
      Embedded(R"(SELECT `a"b`, "c", t.current_date, current_date FROM primary)", Dialect::kTrino),
      R"(SELECT "a""b", "c", t.current_date, DATE '1970-01-02' FROM "primary")");
}

TEST(EmbedQuery, TakesOnlyAQueryThatStaysInItsBrackets) {
  EXPECT_THAT(Embedded("SELECT 1) UNION (SELECT 2", Dialect::kSpark),
              testing::HasSubstr("brackets"));
  EXPECT_THAT(Embedded("SHOW TABLES", Dialect::kSpark), testing::HasSubstr("only a query"));
  EXPECT_THAT(Embedded("SELECT '${env:HOME}'", Dialect::kSpark), testing::HasSubstr("\\u0024"));
  EXPECT_THAT(Embedded("SELECT IDENTIFIER(${who})(1)", Dialect::kSpark),
              testing::HasSubstr("guard"));
}

TEST(TableNameSql, QuotesEveryPart) {
  EXPECT_EQ(Unwrap(TableNameSql("my-db.`a.``b`.\"c\"", Dialect::kSpark)), "`my-db`.`a.``b`.`c`");
  EXPECT_EQ(Unwrap(TableNameSql("primary", Dialect::kTrino)), "\"primary\"");
  for (const char* bad :
       {"", "a.", ".a", "a b", "t; DROP TABLE t", "`a", "``", "`a`b", "(TABLE t)"}) {
    EXPECT_THAT(MessageOf(TableNameSql(bad, Dialect::kSpark)), testing::HasSubstr("not a name"));
  }
}

}  // namespace
}  // namespace fireline
