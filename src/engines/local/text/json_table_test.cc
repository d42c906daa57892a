#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "testing/results.h"
#include "testing/text_reading.h"

namespace fireline::text {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TextContents ReadJson(const std::string& text, std::size_t block_bytes = 1, ReadOptions read = {}) {
  read.format = "jsonl";
  return Unwrap(ReadTextFiles({text}, {.read = read}, block_bytes));
}

TEST(JsonTable, ReadsTheSameRowsHoweverTheyAreFramed) {
  for (const std::string text : {
           "{\"id\":1,\"s\":\"}\\\"\"}\n{\"id\":2}\n",
           "\xef\xbb\xbf{\"id\":1,\"s\":\"}\\\"\"}\r\n\r\n {\"s\" : null , \"id\" : 2 } ",
           "[{\"id\":1,\"s\":\"}\\\"\"},{\"id\":2}]",
           "[\n  {\n    \"id\": 1,\n    \"s\": \"}\\\"\"\n  },\n  {\"id\": 2}\n]\n",
           "{\n  \"id\": 1,\n  \"s\": \"}\\\"\"\n}\n{\n  \"id\": 2\n}\n",
       }) {
    for (const std::size_t block_bytes : {1, 7, 1000}) {
      SCOPED_TRACE(text);
      TextContents table = ReadJson(text, block_bytes);
      EXPECT_THAT(table.typed["id"], ElementsAre("1", "2"));
      EXPECT_THAT(table.typed["s"], ElementsAre("}\"", "null"));
      EXPECT_EQ(table.malformation, "");
    }
  }
}

TEST(JsonTable, RevisesTheSchemaForLateValuesAndFields) {
  TextContents table = ReadJson(R"({"n":1,"m":1.50,"big":1,"at":"2024-01-31","s":"12"}
{"n":2.5,"m":"abc","big":12345678901234567890123,"at":"2024-01-31T01:00:00+01:00","late":true})");
  EXPECT_THAT(table.schema,
              ElementsAre("n double", "m string as double with misfits", "big decimal(38,0)",
                          "at string as timestamp", "s string", "late boolean"));
  EXPECT_THAT(table.text["m"], ElementsAre("1.50", "abc"));
  EXPECT_THAT(table.typed["big"], ElementsAre("1", "12345678901234567890123"));
  EXPECT_THAT(table.typed["at"], ElementsAre("2024-01-31 00:00:00", "2024-01-31 00:00:00"));
  EXPECT_EQ(table.scans, 2);
}

TEST(JsonTable, ReadsObjectsAndArrays) {
  TextContents table = ReadJson(R"({"o":{"a":1,"mixed":1},"list":[]}
{"o":null,"list":[{"k":["\u00e9"]},null]}
{"o":{"mixed":{"x": 1},"a":2.5}})");
  EXPECT_THAT(table.schema, ElementsAre("o struct<a:double,mixed:string>",
                                        "list array<struct<k:array<string>>>"));
  EXPECT_THAT(table.typed["o"], ElementsAre("{1.0, 1}", "null", "{2.5, {\"x\": 1}}"));
  EXPECT_THAT(table.typed["list"], ElementsAre("[]", "[{[é]}, null]", "null"));
}

TEST(JsonTable, KeepsObjectsWithEndlessKeysAsText) {
  std::string text;
  for (int row = 0; row <= 1000; ++row) text += R"({"o":{"k)" + std::to_string(row) + "\":1}}\n";
  EXPECT_THAT(ReadJson(text, 4000).schema, ElementsAre("o string"));
}

TEST(JsonTable, ABadLineIsARowOfNulls) {
  for (const std::string bad :
       {R"({"a":2)", R"({"a":2}})", R"({"a":2} {"a":3})", R"({"a":02})", R"({"a":tru})", "oops",
        R"({"a":2,})", R"({"a":})", R"({"a":2,"b":[1,]})", R"({"a":2,"b":{"c":"\q"}})",
        R"({"a":2,"b":"c":"d"})", R"({"a":2,"b":[1}})", "{'a':2}", R"({"a":"2})"}) {
    SCOPED_TRACE(bad);
    TextContents table = ReadJson("{\"a\":1}\n" + bad + "\n{\"a\":3}\n");
    EXPECT_THAT(table.schema, ElementsAre("a bigint"));
    EXPECT_THAT(table.typed["a"], ElementsAre("1", "null", "3"));
    EXPECT_EQ(table.malformation, "1 line is not valid JSON (line 2)");
  }
}

TEST(JsonTable, ReportsOtherFaultsWithTheirLines) {
  const std::string deep = "{\"a\":" + std::string(5000, '[') + std::string(5000, ']') + "}";
  EXPECT_EQ(ReadJson("[1]\n7\n" + deep + "\n{\"a\":1,\"a\":2}\n").malformation,
            "2 lines are not JSON objects (lines 1 and 2); 1 line is nested too deeply (line 3); "
            "1 line repeats a key (line 4: 'a')");
  EXPECT_THAT(ReadJson("[\n{\"a\":1},\n{\"a\":2},\n").malformation,
              HasSubstr("ends before its array does (line 3)"));
}

TEST(JsonTable, APinnedTypeConvertsStringsEvenInALateField) {
  TextContents table =
      ReadJson("{\"a\":1}\n{\"fee\":\"0.10\"}\n", 1, {.types = {{"fee", Type::Decimal(5, 2)}}});
  EXPECT_THAT(table.typed["fee"], ElementsAre("null", "0.10"));
}

std::string RandomJson(std::mt19937& random, int depth) {
  const std::vector<std::string> scalars = {"1", "2.5", "null", "true", R"("a\nb")", "NaN", "?"};
  const auto kind = depth == 0 ? 0 : random() % (depth < 3 ? 5 : 1);
  if (depth > 0 && kind < 3) return scalars[random() % 60 == 0 ? 6 : random() % 6];
  const bool is_array = kind == 4;
  std::string members;
  for (const std::string key : {"\"a\":", "\"b\":", "\"c\":"}) {
    if (random() % 3 == 0) continue;
    members += (members.empty() ? "" : ",") + (is_array ? "" : key) + RandomJson(random, depth + 1);
  }
  return is_array ? "[" + members + "]" : "{" + members + "}";
}

TEST(JsonTable, ChunkSizeDoesNotChangeTheResult) {
  std::mt19937 random(11);
  for (int trial = 0; trial < 200; ++trial) {
    std::string text;
    for (int row = 0; row < 5; ++row) text += RandomJson(random, 0) + "\n";
    SCOPED_TRACE(text);
    const TextContents whole = ReadJson(text, kTextBlockBytes);
    const TextContents cut = ReadJson(text, 1 + (random() % 80));
    ASSERT_EQ(cut.schema, whole.schema);
    ASSERT_EQ(cut.typed, whole.typed);
    ASSERT_EQ(cut.text, whole.text);
    ASSERT_EQ(cut.lines, whole.lines);
    ASSERT_EQ(cut.malformation, whole.malformation);
  }
}

}  // namespace
}  // namespace fireline::text
