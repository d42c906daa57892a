#include <algorithm>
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
using testing::Not;

/// Reads the cells as the column `x` of a file with semicolons, a row or so to a chunk.
Result<TextContents> TryCells(const std::vector<std::string>& cells, TableOptions options = {}) {
  std::string text = "x;other\n";
  for (const std::string& cell : cells) text += cell + ";o\n";
  options.read.delimiter = ';';
  options.read.header = true;
  return ReadTextFiles({text}, options, 1);
}

TextContents ReadCells(const std::vector<std::string>& cells, const ReadOptions& read = {}) {
  return Unwrap(TryCells(cells, {.read = read}));
}

struct CellCase {
  std::vector<std::string> cells;
  std::string type;
  std::vector<std::string> values;
};

TEST(CellMeaning, TypesAndValuesDoNotDependOnTheOrderOfCells) {
  for (CellCase each : std::vector<CellCase>{
           {{"", "NA"}, "void", {"null", "null"}},
           {{"TRUE", "false"}, "boolean", {"true", "false"}},
           {{"-7", "+8", "\" 9 \"", "\"\"", "\"NA\""}, "bigint", {"-7", "8", "9", "null", "null"}},
           {{"1", "9223372036854775808"}, "decimal(38,0)", {"1", "9223372036854775808"}},
           {{"1", std::string(39, '9')}, "string as bigint with misfits", {"1", "null"}},
           {{"1", "1.5", "2e3", ".5"}, "double", {"1.0", "1.5", "2000.0", "0.5"}},
           {{"NaN", "-inf", "\u22122.5"}, "double", {"NaN", "-Infinity", "-2.5"}},
           {{"12", "00123"}, "string as bigint", {"12", "123"}},
           {{"1", "2", "abc", "true"}, "string as bigint with misfits", {"1", "2", "null", "null"}},
           {{"a", "\"\"", "\"NA\"", "NULL"}, "string", {"a", "", "NA", "null"}},
           {{"1.234", "2.5"}, "double", {"1.234", "2.5"}},
           {{"1.234", "2,5"}, "double", {"1234.0", "2.5"}},
           {{"1,234", "1,234,567"}, "bigint", {"1234", "1234567"}},
           {{"1\u00a0234,5", "1 000,25", "1'000"}, "double", {"1234.5", "1000.25", "1000.0"}},
           {{"555 123 456", "1.2.10", "12:30"}, "string", {"555 123 456", "1.2.10", "12:30"}},
           {{"2024-02-29", "2024/3/1"}, "date", {"2024-02-29", "2024-03-01"}},
           {{"2024-02-29", "2023-02-29"}, "string as date with misfits", {"2024-02-29", "null"}},
           {{"01/02/2024", "31/01/2024"}, "date", {"2024-02-01", "2024-01-31"}},
           {{"01/02/2024", "1/31/2024"}, "date", {"2024-01-02", "2024-01-31"}},
           {{"01.02.2024"}, "date", {"2024-02-01"}},
           {{"31-Jan-2024", "March 5, 2024"}, "date", {"2024-01-31", "2024-03-05"}},
           {{"2024-01-31", "2024-01-31T10:00:00.25+05:30", "1/31/2024 12:05 AM"},
            "timestamp",
            {"2024-01-31 00:00:00", "2024-01-31 04:30:00.25", "2024-01-31 00:05:00"}},
       }) {
    for (std::size_t turn = 0; turn < each.cells.size(); ++turn) {
      SCOPED_TRACE(testing::PrintToString(each.cells));
      TextContents table = ReadCells(each.cells);
      EXPECT_EQ(table.schema.front(), "x " + each.type);
      EXPECT_EQ(table.typed["x"], each.values);
      std::ranges::rotate(each.cells, each.cells.begin() + 1);
      std::ranges::rotate(each.values, each.values.begin() + 1);
    }
  }
}

TEST(CellMeaning, TheTextViewIsAsWrittenAndSharesTheNulls) {
  EXPECT_THAT(ReadCells({"1.50", "\"\"", "abc", "2"}).text["x"],
              ElementsAre("1.50", "null", "abc", "2"));
  EXPECT_THAT(ReadCells({"1", "\"\"", "a", "b"}).text["x"], ElementsAre("1", "", "a", "b"));
}

TEST(CellMeaning, NotesTellOfNullWordsInTextAndOfCodes) {
  EXPECT_THAT(ReadCells({"1", "NA"}).notes, IsEmpty());
  EXPECT_THAT(ReadCells({"EU", "NA"}).notes, ElementsAre(HasSubstr("'NA' on line 3")));
  EXPECT_THAT(ReadCells({"1", "007"}).notes, ElementsAre(HasSubstr("'007' on line 3")));
  EXPECT_THAT(Unwrap(TryCells({"1", "007"}, {.show_cells = false})).notes,
              ElementsAre(AllOf(HasSubstr("line 3"), Not(HasSubstr("007")))));
}

TEST(CellMeaning, AnOpenSpellingIsAnErrorThatNamesTheOption) {
  EXPECT_THAT(MessageOf(TryCells({"01/01/2024", "01/02/2024"})),
              AllOf(HasSubstr("'01/02/2024' on line 3"), HasSubstr("--date-format to d/M/yyyy")));
  EXPECT_THAT(MessageOf(TryCells({"1/31/24"})), HasSubstr("--date-format"));
  EXPECT_THAT(MessageOf(TryCells({"5", "1.234"})),
              AllOf(HasSubstr("'1.234' on line 3"), HasSubstr("--decimal")));
  EXPECT_THAT(Unwrap(ReadTextFiles({"x,y\n1.234,a\n"}, {})).typed["x"], ElementsAre("1.234"));
}

TEST(CellMeaning, OtherColumnsSettleAnOpenSpelling) {
  TextContents table =
      Unwrap(ReadTextFiles({"a;b;c;d\n1.234;1;01/02/2024;\n5;2,5;01/03/2024;13/01/2024\n"}, {}, 1));
  EXPECT_THAT(table.typed["a"], ElementsAre("1234", "5"));
  EXPECT_THAT(table.typed["c"], ElementsAre("2024-02-01", "2024-03-01"));
}

TEST(CellMeaning, OptionsPinSpellings) {
  EXPECT_THAT(ReadCells({"1.234"}, {.decimal = '.'}).typed["x"], ElementsAre("1.234"));
  EXPECT_THAT(ReadCells({"1.234"}, {.thousands = '.'}).typed["x"], ElementsAre("1234"));
  EXPECT_THAT(ReadCells({"1 234"}, {.thousands = ' '}).typed["x"], ElementsAre("1234"));
  EXPECT_THAT(ReadCells({"01/02/2024 10:00"}, {.date_format = "dd/MM/yyyy"}).typed["x"],
              ElementsAre("2024-02-01 10:00:00"));
  EXPECT_THAT(ReadCells({"20240131"}, {.date_format = "yyyyMMdd"}).typed["x"],
              ElementsAre("2024-01-31"));
  EXPECT_THAT(ReadCells({"5", "-999", "NA"}, {.nulls = {{"-999"}}}).text["x"],
              ElementsAre("5", "null", "NA"));
}

TEST(CellMeaning, APinnedTypeIsKeptWhateverTheCells) {
  TextContents small =
      ReadCells({"007", "12.0", "1.5", "300"}, {.types = {{"X", TypeId::kTinyint}}});
  EXPECT_EQ(small.schema.front(), "x tinyint with misfits");
  EXPECT_THAT(small.typed["x"], ElementsAre("7", "12", "null", "null"));
  EXPECT_THAT(ReadCells({"0,1", "100"}, {.types = {{"x", Type::Decimal(4, 2)}}}).typed["x"],
              ElementsAre("0.10", "null"));
  EXPECT_EQ(ReadCells({"1"}, {.types = {{"x", TypeId::kString}}}).schema.front(), "x string");
  EXPECT_THAT(MessageOf(TryCells({"1"}, {.read = {.types = {{"othre", TypeId::kInt}}}})),
              HasSubstr("did you mean 'other'"));
}

}  // namespace
}  // namespace fireline::text
