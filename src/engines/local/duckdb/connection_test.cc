#include "engines/local/duckdb/connection.h"

#include <gmock/gmock.h>

#include "testing/results.h"

namespace fireline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(DuckDbConnection, GivesCellsTheirSparkTypes) {
  auto duckdb = Unwrap(DuckDbConnection::Open());
  const auto rows = Unwrap(duckdb.Query(
      "SELECT 9007199254740993, 1.50, DATE '1970-01-03', TIME '09:30:00.25', [{'a': 'x'}, NULL]"));
  ASSERT_EQ(rows.size(), 1U);
  std::vector<std::string> types;
  for (const Value& cell : rows[0]) types.push_back(cell.type().ToString());
  EXPECT_THAT(types,
              ElementsAre("bigint", "decimal(3,2)", "date", "string", "array<struct<a:string>>"));
  EXPECT_EQ(rows[0][0].integer(), 9007199254740993);
  EXPECT_TRUE(rows[0][1].unscaled() == 150);
  EXPECT_EQ(rows[0][2].integer(), 2);
  EXPECT_EQ(rows[0][3].string(), "09:30:00.25");
  EXPECT_EQ(rows[0][4].items()[0].items()[0].string(), "x");
  EXPECT_TRUE(rows[0][4].items()[1].is_null());
}

TEST(DuckDbConnection, QuotedTextComesBackUnchanged) {
  using namespace std::string_literals;
  auto duckdb = Unwrap(DuckDbConnection::Open());
  for (const std::string& text : {""s, "Luigi's"s, "a\\b\n--"s, "\0a'\0"s}) {
    EXPECT_EQ(Unwrap(duckdb.Query("SELECT " + QuoteDuckDbString(text)))[0][0].string(), text);
  }
}

TEST(DuckDbConnection, AnErrorIsOneLineAndLeavesTheConnectionUsable) {
  auto duckdb = Unwrap(DuckDbConnection::Open());
  const std::string message = MessageOf(duckdb.Query("SELECT nothing"));
  EXPECT_THAT(message, HasSubstr("nothing"));
  EXPECT_FALSE(message.contains('\n'));
  EXPECT_THAT(Unwrap(duckdb.Query("SELECT current_setting('autoload_known_extensions')"))[0],
              ElementsAre(Value::Boolean(false)));
}

}  // namespace
}  // namespace fireline
