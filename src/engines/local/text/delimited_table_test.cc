#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "testing/results.h"
#include "testing/text_reading.h"

namespace fireline::text {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TextContents ReadCsv(const std::string& text, const ReadOptions& read = {}) {
  return Unwrap(ReadTextFiles({text}, {.read = read}));
}

std::string CsvError(const std::string& text, const ReadOptions& read = {}) {
  return MessageOf(ReadTextFiles({text}, {.read = read}));
}

TEST(DelimitedTable, ReadsTheSameTableHoweverItWasSaved) {
  for (const std::string text : {
           "id,name\n1,Ann\n2,Bo\n",
           "id,name\r\n1,Ann\r\n2,Bo",
           "id,name\r1,Ann\r2,Bo\r",
           "id;name\r\n1;Ann\n2;Bo\r",
           "\xef\xbb\xbfid,name\n1,Ann\n2,Bo\n",
           "id\tname\n1\tAnn\n2\tBo\n",
           "id|name\n1|Ann\n2|Bo\n",
           "\"id\",\"name\"\n\"1\",\"Ann\"\n\"2\",\"Bo\"\n",
           "\"id\";\"name\"\n1;\"Ann\"\n2;\"Bo\"\n",
           "id,name\n1,'Ann'\n2,'Bo'\n",
           " id , name \n 1 , \"Ann\" \n2,\tBo\n",
           "id,name,\n1,Ann,\n2,Bo,\n",
           "id,name\n1,Ann,\n2,Bo,\n",
           "\n\nid,name\n1,Ann\n  \n,\n2,Bo\n\n",
           "sep=;\nid;name\n1;Ann\n2;Bo\n",
           "Staff\n\nid,name\n1,Ann\n2,Bo\n",
           "Staff\nid;name\n1;Ann\n2;Bo\n",
           "Staff;\n;\nid;name\n1;Ann\n2;Bo\n",
           "# Exported: Monday, 9 am\n# By: me\nid,name\n1,Ann\n2,Bo\n",
       }) {
    SCOPED_TRACE(text);
    TextContents table = ReadCsv(text);
    EXPECT_THAT(table.schema, ElementsAre("id bigint", "name string"));
    EXPECT_THAT(table.typed["id"], ElementsAre("1", "2"));
    EXPECT_THAT(table.typed["name"], ElementsAre("Ann", "Bo"));
    EXPECT_EQ(table.malformation, "");
  }
}

TEST(DelimitedTable, ReadsQuotesAndCountsTheLinesWithinThem) {
  TextContents table = ReadCsv(
      "n,text\n1,\"a,b\"\n2,\"two\r\nlines\"\n3,\"say \"\"hi\"\"\"\n4,5\" pipe\n5,\"C:\\\"\n"
      "6,\" kept \"\n");
  EXPECT_THAT(table.typed["text"],
              ElementsAre("a,b", "two\r\nlines", "say \"hi\"", "5\" pipe", "C:\\", " kept "));
  EXPECT_THAT(table.lines, ElementsAre(2, 3, 5, 6, 7, 8));
  EXPECT_EQ(table.malformation, "");
}

TEST(DelimitedTable, ReadsQuotesEscapedAsSparkWritesThem) {
  TextContents table = ReadCsv("n,text\n1,\"say \\\"hi\\\", then go\"\n2,\"5\\\"\"\n");
  EXPECT_THAT(table.typed["text"], ElementsAre("say \"hi\", then go", "5\""));
  EXPECT_EQ(table.malformation, "");
}

TEST(DelimitedTable, KeepsAndReportsMalformedRows) {
  TextContents table = ReadCsv("a,b,a\n1,x,2\n3\n4,y,5,6\n7,\"z,8\n9,\"w\",0\n");
  EXPECT_THAT(table.typed["a"], ElementsAre("1", "3", "4", "7", "9"));
  EXPECT_THAT(table.typed["a_c2"], ElementsAre("2", "null", "5", "8", "0"));
  EXPECT_EQ(table.malformation,
            "1 header repeats a column name (line 1: 'a'); 1 row has an unclosed quote (line 5); "
            "1 row has too few cells (line 3); 1 row has too many cells (line 4)");
}

TEST(DelimitedTable, NeverTakesRaggedRowsForTitles) {
  EXPECT_THAT(ReadCsv("a,b\n1,2\n3,4,5\n6,7,8\n").lines, ElementsAre(2, 3, 4));
  EXPECT_THAT(ReadCsv("a;b\n1;2\n3;4;5\n6\n").typed["b"], ElementsAre("2", "4", "null"));
  EXPECT_THAT(ReadCsv("name\nLee, Ann\nRoe, Bo\n").lines, ElementsAre(2, 3));
  EXPECT_THAT(ReadCsv("name\nAnn\nBo; Cy\n").typed["name"], ElementsAre("Ann", "Bo; Cy"));
  EXPECT_THAT(ReadCsv("n,word\n1,'tis\n2,dogs'\n").typed["word"], ElementsAre("'tis", "dogs'"));
  EXPECT_THAT(ReadCsv("name,\nAnn,x\nBo,y\n").typed["name"], ElementsAre("Ann", "Bo"));
  EXPECT_THAT(ReadCsv("#,tag\n1,a\n#2,b\n").typed["tag"], ElementsAre("a", "b"));
}

TEST(DelimitedTable, SaysWhatItSkipped) {
  EXPECT_THAT(ReadCsv("Sales,\n,\nid,n\n1,2\n\n,\nTotal,2\n3,4\n").notes,
              ElementsAre(HasSubstr("1 line above the table was skipped (line 1)"),
                          "2 empty rows were skipped (lines 5 and 6)",
                          HasSubstr("looks like a total but was read as data (line 7)")));
}

TEST(DelimitedTable, TakesTheFirstRowForTheHeaderUnlessItHoldsValues) {
  EXPECT_THAT(ReadCsv("1,Ann\n2,Bo\n").schema, ElementsAre("_c0 bigint", "_c1 string"));
  EXPECT_THAT(ReadCsv("1,5;2,5\n3,5;4,5\n").typed["_c1"], ElementsAre("2.5", "4.5"));
  EXPECT_THAT(ReadCsv("x,y\nAnn,Bo\n").schema, ElementsAre("x string", "y string"));
  EXPECT_THAT(ReadCsv("land,2023\nPeru,5\n").schema, ElementsAre("land string", "2023 bigint"));
  EXPECT_THAT(ReadCsv(",n\n0,5\n").schema, ElementsAre("_c0 bigint", "n bigint"));
  EXPECT_THAT(ReadCsv("x\ny\n", {.header = false}).typed["_c0"], ElementsAre("x", "y"));
  EXPECT_THAT(ReadCsv("x,y\n1\n2\n", {.header = true, .skip = 1}).typed["1"], ElementsAre("2"));
}

TEST(DelimitedTable, ReadsFilesWithoutRows) {
  EXPECT_THAT(ReadCsv("").schema, IsEmpty());
  EXPECT_THAT(ReadCsv("\n\n").schema, IsEmpty());
  EXPECT_THAT(ReadCsv("a;b").schema, ElementsAre("a void", "b void"));
}

TEST(DelimitedTable, MatchesTheColumnsOfSeveralFilesByName) {
  TextContents table = Unwrap(ReadTextFiles({"", "id,n\n1,2\n", "N;x;id\n3.5;a;4\n5\n"}, {}));
  EXPECT_THAT(table.schema, ElementsAre("id bigint", "n double", "x string"));
  EXPECT_THAT(table.typed["n"], ElementsAre("2.0", "3.5", "5.0"));
  EXPECT_THAT(table.typed["x"], ElementsAre("null", "a", "null"));
  EXPECT_EQ(table.malformation, "1 row has too few cells (line 3 of file3)");
}

TEST(DelimitedTable, NamesTheLineOfTextThatIsNotUtf8) {
  EXPECT_THAT(CsvError("a\nb\ncaf\xe9\n"), AllOf(HasSubstr("line 3"), HasSubstr("--encoding")));
  EXPECT_THAT(ReadCsv("a\ncaf\xe9\n", {.encoding = "latin1"}).typed["a"], ElementsAre("café"));
  EXPECT_THAT(CsvError("a\nb\ncaf\xe9\n", {.encoding = "ascii"}), HasSubstr("line 3"));
  EXPECT_THAT(CsvError("a\n", {.encoding = "klingon"}), HasSubstr("unknown encoding 'klingon'"));
}

TEST(DelimitedTable, ChunkSizeDoesNotChangeTheResult) {
  const std::vector<std::string> pieces = {"1",  "2.5",  "x",    "NA", "é",     " ",
                                           ",",  ",",    ",",    "\"", "\"",    "\\",
                                           "\n", "\r\n", "\"\"", "\r", "\uFEFF"};
  const TableOptions options{.read = {.delimiter = ',', .quote = '"', .header = true, .skip = 0}};
  std::mt19937 random(7);
  for (int trial = 0; trial < 200; ++trial) {
    std::string text = "a,b,c\n";
    for (int i = 0; i < 150; ++i) text += pieces[random() % pieces.size()];
    SCOPED_TRACE(text);
    const TextContents whole = Unwrap(ReadTextFiles({text}, options));
    const TextContents cut = Unwrap(ReadTextFiles({text}, options, 1 + (random() % 40)));
    ASSERT_EQ(cut.schema, whole.schema);
    ASSERT_EQ(cut.typed, whole.typed);
    ASSERT_EQ(cut.text, whole.text);
    ASSERT_EQ(cut.lines, whole.lines);
    ASSERT_EQ(cut.malformation, whole.malformation);
    ASSERT_EQ(cut.notes, whole.notes);
  }
}

}  // namespace
}  // namespace fireline::text
