#include "engines/local/eval/evaluator.h"

#include <gmock/gmock.h>

#include "expr/binder.h"
#include "expr/parser.h"
#include "testing/results.h"

namespace fireline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class EvaluatorTest : public testing::Test {
 protected:
  ExprPtr Bound(const std::string& sql) {
    return Unwrap(Bind(Unwrap(ParseExpression(sql)), {schema_}));
  }
  Program::Slot Add(const std::string& sql) { return Unwrap(program_.Add(Bound(sql))); }
  std::string Constant(const std::string& sql) {
    return Unwrap(EvaluateConstant(Bound(sql))).ToString();
  }

  static Batch BatchOf(std::string text, std::int64_t number) {
    return {.rows = 2,
            .columns = {Column::Constant(Value::String(std::move(text)), 2),
                        Column::Constant(Value::Integer(number), 2).Flat()}};
  }

  Schema schema_{{{"s", TypeId::kString}, {"n", TypeId::kBigint}, {"empty", TypeId::kNull}}};
  std::vector<ColumnRequest> requests_ = {{0}, {1}};
  Program program_;
};

TEST_F(EvaluatorTest, EqualTreesShareASlot) {
  EXPECT_EQ(Add("n + 1 > 2"), Add("(N+1) > 2"));
  EXPECT_NE(Add("n + 1"), Add("n + 1.0"));
  EXPECT_NE(Add("0d"), Add("-0d"));
  EXPECT_NE(Add("'null'"), Add("string(null)"));
}

TEST_F(EvaluatorTest, ListsEachInputOnce) {
  EXPECT_THAT(program_.Inputs(Add("n > length(s) or n < 0")),
              ElementsAre(ColumnRequest{1}, ColumnRequest{0}));
  EXPECT_THAT(program_.Inputs(Add("1 + 1")), ElementsAre());
}

TEST_F(EvaluatorTest, WorksOnceForEachDictionary) {
  const Program::Slot slot = Add("length(s) > 1 and s != 'x'");
  Evaluator evaluator(program_, requests_);
  const Batch first = BatchOf("ab", 0);
  evaluator.SetBatch(first);
  const std::shared_ptr<const Column> entries = Unwrap(evaluator.Evaluate(slot))->dictionary;
  ASSERT_NE(entries, nullptr);

  const Batch same_entries{.rows = 1,
                           .columns = {Column::AllocateCodes(first.columns[0].dictionary, 1), {}}};
  static_cast<std::uint32_t*>(same_entries.columns[0].data.get())[0] = 0;
  evaluator.SetBatch(same_entries);
  EXPECT_EQ(Unwrap(evaluator.Evaluate(slot))->dictionary, entries);

  const Batch other_entries = BatchOf("a", 0);
  evaluator.SetBatch(other_entries);
  EXPECT_EQ(Unwrap(evaluator.Evaluate(slot))->At(0), Value::Boolean(false));
}

TEST_F(EvaluatorTest, AFailureSpoilsOnlyItsOwnSlot) {
  EXPECT_THAT(MessageOf(program_.Add(Bound("s rlike '['"))), HasSubstr("'[' is not valid"));
  const Program::Slot bad = Add("not 'a' rlike s");
  const Program::Slot good = Add("length(s)");
  Evaluator evaluator(program_, requests_);
  const Batch batch = BatchOf("(", 0);
  evaluator.SetBatch(batch);
  EXPECT_THAT(MessageOf(evaluator.Evaluate(bad)), HasSubstr("'(' is not valid"));
  EXPECT_EQ(Unwrap(evaluator.Evaluate(good))->At(1), Value::Integer(1));
}

TEST_F(EvaluatorTest, TakesVeryLongListsAndChains) {
  std::string list = "n in (0";
  std::string chain = "n = 0";
  std::string sum = "n";
  for (int i = 1; i < 100'000; ++i) list += "," + std::to_string(i);
  for (int i = 1; i < 30'000; ++i) chain += " or n = " + std::to_string(i);
  for (int i = 1; i < 1'000; ++i) sum += " + n";
  const std::vector<Program::Slot> slots = {Add(list + ")"), Add(chain), Add(sum)};
  Evaluator evaluator(program_, requests_);
  const Batch batch = BatchOf("", 99'999);
  evaluator.SetBatch(batch);
  EXPECT_EQ(Unwrap(evaluator.Evaluate(slots[0]))->At(0), Value::Boolean(true));
  EXPECT_EQ(Unwrap(evaluator.Evaluate(slots[1]))->At(0), Value::Boolean(false));
  EXPECT_EQ(Unwrap(evaluator.Evaluate(slots[2]))->At(0), Value::Integer(99'999'000));
}

TEST_F(EvaluatorTest, AColumnWithNoValuesIsNullEverywhere) {
  for (const char* sql :
       {"empty > 1", "empty = empty", "year(empty)", "empty rlike 'a'", "empty.field",
        "empty in ('a')", "round(empty)", "not empty", "empty[0]"}) {
    EXPECT_EQ(Constant(sql), "null") << sql;
  }
  EXPECT_EQ(Constant("empty is null"), "true");
}

TEST_F(EvaluatorTest, RefusesToBuildHugeText) {
  EXPECT_THAT(MessageOf(EvaluateConstant(Bound("repeat('ab', 2000000000)"))),
              HasSubstr("past 100,000 characters"));
}

TEST_F(EvaluatorTest, TestsTheTypeOfACellStrictly) {
  const auto expect = [&](const std::string& type, bool fits,
                          std::initializer_list<const char*> cells) {
    for (const std::string cell : cells) {
      EXPECT_EQ(Constant("fireline_is_type('" + cell + "', '" + type + "')"),
                fits ? "true" : "false")
          << cell << " as " << type;
    }
  };
  expect("integer", true, {"0", "-7", "+007", "123456789012345678901234567890"});
  expect("integer", false, {"", "-", "1.0", " 1", "1e3"});
  expect("number", true, {"1", "-1.5", ".5", "1.", "2E-3"});
  expect("number", false, {"", ".", "NaN", "inf", "1e", "1e999", "1d", "1,5"});
  expect("boolean", true, {"true", "FALSE"});
  expect("boolean", false, {"1", "yes"});
  expect("date", true, {"2024-02-29"});
  expect("date", false, {"2023-02-29", "2024-2-9", "2024-02-2 ", "2024-02-29 00:00"});
  expect(
      "timestamp", true,
      {"2024-02-29", "2024-02-29 23:59", "2024-02-29T23:59:59.123Z", "2024-02-29T01:00:00-05:30"});
  expect("timestamp", false,
         {"2024-02-29T", "2024-02-29 24:00", "2024-02-29 1:00", "2024-02-29 10:00:00.",
          "2024-02-29 10:00x"});
  EXPECT_EQ(Constant("fireline_is_type(null, 'date')"), "null");
  EXPECT_EQ(Constant("fireline_fits_pattern('29.02.2024', 'dd.MM.yyyy')"), "true");
  EXPECT_EQ(Constant("fireline_fits_pattern('29.02.2023', 'dd.MM.yyyy')"), "false");
}

TEST_F(EvaluatorTest, ClassifiesAndMatchesAsDeequDoes) {
  const std::initializer_list<std::pair<std::string, const char*>> classes = {
      {"null", "0"},   {"'1.5'", "1"}, {"'-1e+3'", "1"}, {"'- 12'", "2"}, {"'true'", "3"},
      {"'True'", "4"}, {"'.5'", "4"},  {"'1.'", "4"},    {"''", "4"},     {"'NaN'", "4"}};
  for (const auto& [cell, number] : classes)
    EXPECT_EQ(Constant("fireline_data_type(" + cell + ")"), number) << cell;
}

}  // namespace
}  // namespace fireline
