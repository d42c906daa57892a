#include "engines/sql/print/printer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/error.h"
#include "expr/binder.h"
#include "expr/guard.h"
#include "expr/parser.h"
#include "testing/results.h"

// These pin how the SQL reads. What it means is tested on the servers, in tests/services.

namespace fireline {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr SessionSettings kOnSpark = {.dialect = Dialect::kSpark};
constexpr SessionSettings kOnTrino = {.dialect = Dialect::kTrino};

Result<std::string> Printed(std::string_view expression, const SessionSettings& settings) {
  using enum TypeId;
  const std::vector<ResultColumn> columns = {{"n", kInt},
                                             {"big", kBigint},
                                             {"x", kDouble},
                                             {"price", Type::Decimal(10, 2)},
                                             {"s", kString},
                                             {"day", kDate},
                                             {"ts", kTimestamp},
                                             {"v1", kString},
                                             {"zoned", kTimestamp, "timestamp(3) with time zone"},
                                             {"opened", kTimestamp, "timestamp_ntz"},
                                             {"closed", kTimestamp, "timestamp_ntz"}};
  Schema schema;
  for (const ResultColumn& column : columns) schema.columns.push_back({column.name, column.type});
  const ExprPtr bound = FIRELINE_TRY(Bind(FIRELINE_TRY(ParseExpression(expression)),
                                          {.schema = schema, .allow_unknown_functions = true}));
  const auto column = [&](const Expr& leaf) { return ColumnSql(columns[leaf.column], settings); };
  return ExpressionSql(bound, {settings, column});
}

TEST(Printer, QuotesNames) {
  EXPECT_EQ(NameSql("odd`\"name", Dialect::kSpark), "`odd``\"name`");
  EXPECT_EQ(NameSql("odd`\"name", Dialect::kTrino), "\"odd`\"\"name\"");
}

TEST(Printer, QuotesText) {
  const Value text = Value::String(std::string("it's a\\b ${x}\n\0", 15));
  EXPECT_EQ(LiteralSql(text, Dialect::kSpark), R"('it\'s a\\b \u0024{x}\u000A\u0000')");
  EXPECT_EQ(LiteralSql(text, Dialect::kTrino), R"(U&'it''s a\\b ${x}\000A\0000')");
  EXPECT_EQ(LiteralSql(Value::String("a\\b"), Dialect::kTrino), R"('a\b')");
}

TEST(Printer, SendsBadUtf8AsBytesOrRefusesIt) {
  EXPECT_EQ(LiteralSql(Value::String("a\xFF"), Dialect::kSpark), "CAST(X'61FF' AS string)");
  EXPECT_THAT(MessageOf(LiteralSql(Value::String("a\xFF"), Dialect::kTrino)), HasSubstr("UTF-8"));
}

TEST(Printer, AnyTextOrColumnPassesTheGuard) {
  for (const Dialect dialect : {Dialect::kSpark, Dialect::kTrino}) {
    for (const std::string text : {"'; DROP TABLE t --", "\\'; DROP TABLE t --", "\\", "`; --",
                                   "\"; /*", "${x}", "$${x}{y}", "\n'\\"}) {
      const std::string query =
          fmt::format("SELECT {}, {} FROM t", Unwrap(LiteralSql(Value::String(text), dialect)),
                      ColumnSql({text, TypeId::kInt}, {dialect}));
      EXPECT_EQ(MessageOf(CheckReadOnly(query, dialect)), "(no error)") << query;
    }
  }
}

TEST(Printer, CastsAZonelessTimeOnlyWhereItMatters) {
  EXPECT_EQ(Printed("opened <= closed", kOnSpark), "(`opened` <= `closed`)");
  EXPECT_EQ(Printed("opened is null", kOnSpark), "(`opened` IS NULL)");
  EXPECT_EQ(Printed("opened <= ts", kOnSpark), "(CAST(`opened` AS timestamp_ltz) <= `ts`)");
}

TEST(Printer, LooksForAPatternsLeadingTextFirst) {
  EXPECT_EQ(Printed("s rlike 'colou?r'", kOnSpark),
            "(contains(`s`, 'colo') AND `s` RLIKE 'colou?r')");
  for (const char* pattern : {"red|green", "^red", "(?i)red", "ab*"}) {
    EXPECT_THAT(Unwrap(Printed(fmt::format("s rlike '{}'", pattern), kOnSpark)),
                Not(HasSubstr("contains")));
  }
}

TEST(Printer, KeepsFiltersPlainEnoughToPrune) {
  EXPECT_EQ(Printed("day = '2024-01-01'", kOnSpark), "(`day` = DATE '2024-01-01')");
  EXPECT_EQ(Printed("day > current_date - interval 1 day", kOnTrino),
            R"(("day" > DATE '1969-12-31'))");
  EXPECT_EQ(Printed("big in (1, 2) and n < 3000000000 and price >= 0.5", kOnTrino),
            R"(("big" IN (1, 2) AND "n" < 3000000000 AND "price" >= 0.50))");
  EXPECT_EQ(Printed("length(s) between 1 and 5", kOnTrino), R"((length("s") BETWEEN 1 AND 5))");
  EXPECT_EQ(Printed("zoned >= '2024-01-01'", kOnTrino),
            R"(("zoned" >= TIMESTAMP '2024-01-01 00:00:00 UTC'))");
}

TEST(Printer, TestsForNanOnlyWhereItMatters) {
  EXPECT_EQ(Printed("x > 1", kOnTrino), R"(("x" > 1.0E0 OR is_nan("x")))");
  EXPECT_EQ(Printed("x < 1", kOnTrino), R"(("x" < 1.0E0))");
  EXPECT_EQ(Printed("x between 0 and 1", kOnTrino), R"(("x" BETWEEN 0.0E0 AND 1.0E0))");
}

TEST(Printer, NestingDoesNotMultiplyAnOperand) {
  std::string nested = "v1";
  for (int level = 0; level < 30; ++level) nested = "upper(" + nested + ")";
  const std::string sql = Unwrap(Printed(nested, kOnTrino));
  EXPECT_LT(sql.size(), 10'000);
  EXPECT_THAT(sql, testing::Not(HasSubstr(" v1 ->")));
}

TEST(Printer, LeavesAnUnknownFunctionToSparkAlone) {
  EXPECT_EQ(Printed("sha2(s, 256) = 'a'", kOnSpark), "(`sha2`(`s`, 256) = 'a')");
  EXPECT_EQ(MessageOf(Printed("sha2(s, 256) = 'a'", kOnTrino)), "Trino cannot evaluate 'sha2'");
}

TEST(Printer, RefusesWhatDependsOnACallersTimeZone) {
  constexpr SessionSettings kElsewhere = {.utc = false};
  EXPECT_EQ(Printed("ts > '2024-01-01'", kElsewhere), "(`ts` > TIMESTAMP '2024-01-01 00:00:00Z')");
  for (const char* expression : {"hour(ts) = 0", "year(ts) = 2024", "ts > s"}) {
    EXPECT_THAT(MessageOf(Printed(expression, kElsewhere)), HasSubstr("time zone is UTC"));
  }
}

}  // namespace
}  // namespace fireline
