#include "expr/binder.h"

#include <gmock/gmock.h>

#include "expr/parser.h"
#include "testing/results.h"

namespace fireline {
namespace {

using testing::HasSubstr;

class BinderTest : public testing::Test {
 protected:
  Result<ExprPtr> Bound(const std::string& sql, bool for_spark = false) {
    return Bind(Unwrap(ParseExpression(sql)), {schema_, 0, for_spark});
  }
  /// The type through which the first column is read.
  std::string ViewIn(const std::string& sql) {
    return ColumnsOf(Unwrap(Bound(sql)))[0]->type.ToString();
  }

  Schema schema_{{
      {"amount", TypeId::kDouble},
      {"home address", Type::Struct({{"zip", TypeId::kInt}})},
      {"net.kg", TypeId::kInt},
      {"count", TypeId::kBigint, ParsedCells{TypeId::kBigint}},
      {"code", TypeId::kString, ParsedCells{TypeId::kBigint}},
      {"day", TypeId::kString, ParsedCells{TypeId::kDate, true}},
  }};
};

TEST_F(BinderTest, ErrorsNameTheCause) {
  EXPECT_THAT(MessageOf(Bound("amuont > 1")), HasSubstr("did you mean 'amount'?"));
  EXPECT_THAT(MessageOf(Bound("net.kg > 1")), HasSubstr("put it in backticks"));
  EXPECT_EQ(MessageOf(Bound("lenght(code)")), "unknown function 'lenght'; did you mean 'length'?");
  EXPECT_EQ(MessageOf(Bound("year(amount)")),
            "'year' needs type date, but got column 'amount' (double)");
  EXPECT_EQ(MessageOf(Bound("`home address` > 1")),
            "'>' cannot take column 'home address' (struct<zip:int>) with '1' (int)");
  EXPECT_EQ(MessageOf(Bound("substr(code)")), "'substr' takes 2 to 3 arguments, not 1");
  EXPECT_THAT(MessageOf(Bound("sum(amount) > 1")), HasSubstr("'sum' works on many rows"));
  EXPECT_EQ(MessageOf(BindPredicate(Name({"amount"}), {schema_})),
            "a condition must be true or false, but this is column 'amount' (double)");
}

TEST_F(BinderTest, ParsedCellsGetTheViewThatTheirPlaceAsksFor) {
  for (const char* sql : {"length(count)", "count is null", "count rlike '1'", "string(count)",
                          "code = '007'", "code in ('1')", "int(code)", "day = 'n/a'"}) {
    EXPECT_EQ(ViewIn(sql), "string") << sql;
  }
  for (const char* sql :
       {"count = '1'", "double(count)", "code > 5", "code in (1, 2)", "code + 1", "abs(code)",
        "code between 1 and 2", "code = count", "coalesce(code, 0)"}) {
    EXPECT_EQ(ViewIn(sql), "bigint") << sql;
  }
  for (const char* sql : {"year(day)", "day > '2024-01-01'", "day + 1", "day = current_date"}) {
    EXPECT_EQ(ViewIn(sql), "date") << sql;
  }
}

TEST_F(BinderTest, BindingTwiceChangesNothing) {
  const ExprPtr once = Unwrap(Bound("nullif(code, 0) / 2.5 between amount and length(count)"));
  EXPECT_EQ(Fingerprint(Unwrap(Bind(once, {schema_}))), Fingerprint(once));
}

TEST_F(BinderTest, AColumnKeyIsANameBeforeItIsAPath) {
  EXPECT_EQ(Unwrap(BindColumnKey("net.kg", {schema_}))->column, 2);
  EXPECT_EQ(Unwrap(BindColumnKey("`net.kg`", {schema_}))->column, 2);
  EXPECT_EQ(Unwrap(BindColumnKey("home address.zip", {schema_}))->type, Type(TypeId::kInt));
  EXPECT_THAT(MessageOf(BindColumnKey("home address.zap", {schema_})), HasSubstr("no field 'zap'"));
  EXPECT_THAT(MessageOf(BindColumnKey("net.kgs", {schema_})), HasSubstr("did you mean 'net.kg'?"));
}

TEST_F(BinderTest, LeavesUnknownFunctionsToSparkWithoutCasts) {
  const ExprPtr test = Unwrap(Bound("my_udf(amount) > 5", true));
  EXPECT_TRUE(test->unchecked);
  EXPECT_TRUE(test->args[0]->IsCall("my_udf"));
}

TEST_F(BinderTest, NeverLetsJavaMethodsRun) {
  for (const std::string name : {"reflect", "TRY_REFLECT", "`java_method`"}) {
    EXPECT_EQ(Bound("f(" + name + "('java.lang.Math', 'random'))", true).error().kind,
              ErrorKind::kRefused);
  }
}

TEST_F(BinderTest, RefusesExponentialGrowth) {
  std::string sql = "amount";
  for (int i = 0; i < 100; ++i) sql = "nullif(" + std::move(sql) + ", 1)";
  EXPECT_THAT(MessageOf(Bound(sql)), HasSubstr("more than 2,000,000 terms"));
}

}  // namespace
}  // namespace fireline
