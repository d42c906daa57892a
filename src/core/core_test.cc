#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "core/calendar.h"
#include "core/datetime_pattern.h"
#include "core/decimal.h"
#include "core/floating.h"
#include "core/text.h"
#include "testing/results.h"

namespace fireline {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Value Number(std::string_view text) { return ParseNumber(text).value(); }

TEST(Floating, PrintsAsJava) {
  EXPECT_EQ(FormatDouble(100), "100.0");
  EXPECT_EQ(FormatDouble(0.001), "0.001");
  EXPECT_EQ(FormatDouble(0.0001), "1.0E-4");
  EXPECT_EQ(FormatDouble(-12345678.5), "-1.23456785E7");
  EXPECT_EQ(FormatDouble(-0.0), "-0.0");
  EXPECT_EQ(FormatFloat(0.1F), "0.1");
  EXPECT_EQ(WidenByDigits(0.1F), 0.1);
}

TEST(Decimal, RoundsHalfAwayFromZero) {
  EXPECT_EQ(ParseDecimal("1.005", 2), 101);
  EXPECT_EQ(ParseDecimal("-1.005", 2), -101);
  EXPECT_EQ(ParseDecimal("12e2", 1), 12000);
  EXPECT_EQ(ParseDecimal("5e-3", 2), 1);
  EXPECT_EQ(ParseDecimal("0e999999", 2), 0);
  EXPECT_EQ(ParseDecimal("1e38", 0), std::nullopt);
  EXPECT_EQ(ParseDecimal(".", 0), std::nullopt);
  EXPECT_EQ(Rescale(-15, 1, 0), -2);
  EXPECT_EQ(Rescale(PowerOfTen(37), 0, 1), std::nullopt);
  EXPECT_EQ(FormatDecimal(-5, 3), "-0.005");
}

TEST(Decimal, LiteralsGetTheNarrowestType) {
  EXPECT_EQ(Number("7").type(), TypeId::kInt);
  EXPECT_EQ(Number("2147483648").type(), TypeId::kBigint);
  EXPECT_EQ(Number("9223372036854775808").type(), Type::Decimal(19, 0));
  EXPECT_EQ(Number("0.05").type(), Type::Decimal(2, 2));
  EXPECT_EQ(Number("1e3").type(), TypeId::kDouble);
}

TEST(Value, NumbersCompareExactlyAcrossTypes) {
  EXPECT_LT(Number("9007199254740992"), Number("9007199254740993"));
  EXPECT_EQ(Number("0.60"), Number("0.6"));
  EXPECT_LT(Number("-1.5"), Number("-1.25"));
  EXPECT_LT(Number("0.00000000000000000000000000000000000001"),
            Number("99999999999999999999999999999999999999"));
  EXPECT_LT(Value::Double(INFINITY), Value::Double(kNan));
  EXPECT_EQ(Value::Double(kNan), Value::Double(kNan));
  EXPECT_EQ(Value::Double(-0.0), Number("0"));
  EXPECT_LT(Value(), Value::Double(-INFINITY));
}

TEST(Calendar, ReadsDatesAsSparkCastsThem) {
  EXPECT_EQ(ParseDate("2024-02-29"), 19782);
  EXPECT_EQ(ParseDate(" 2024-2-29T25 "), 19782);
  EXPECT_EQ(ParseDate("1969"), -365);
  EXPECT_EQ(ParseDate("2023-02-29"), std::nullopt);
  EXPECT_EQ(ParseDate("24-02-28"), std::nullopt);
  EXPECT_EQ(FormatDate(-719162), "0001-01-01");
}

TEST(Calendar, TimestampsKeepTheirZone) {
  const std::int64_t noon = 1'938'859'200 * kMicrosPerSecond;
  EXPECT_EQ(ParseTimestamp("2031-06-10T14:00:00+02:00"), noon);
  EXPECT_EQ(ParseTimestamp("2031-06-10 08:00:00 America/New_York"), noon);
  EXPECT_EQ(ParseTimestamp("2031-06-10 12:00"), noon);
  EXPECT_EQ(ParseTimestamp("2031-06-10 24:00:00"), std::nullopt);
  EXPECT_EQ(FormatInstant(noon + 250'000), "2031-06-10T12:00:00.25Z");
  EXPECT_EQ(FormatTimestamp(-1), "1969-12-31 23:59:59.999999");
}

TEST(DatetimePattern, ReadsOnlyRealTimesThatFitWholly) {
  const DatetimePattern pattern = Unwrap(DatetimePattern::Compile("d MMM yyyy 'at' h:mm a"));
  EXPECT_EQ(pattern.Parse("29 feb 2024 at 12:05 AM"), ParseTimestamp("2024-02-29 00:05:00"));
  EXPECT_EQ(pattern.Parse("30 Feb 2024 at 1:05 PM"), std::nullopt);
  EXPECT_EQ(pattern.Parse("29 Feb 2024 at 1:05 PM!"), std::nullopt);
  EXPECT_EQ(pattern.Format(13 * kMicrosPerHour), "1 Jan 1970 at 1:00 PM");
  EXPECT_EQ(MessageOf(DatetimePattern::Compile("YYYY-MM")),
            "the date pattern 'YYYY-MM' has 'YYYY', which is not supported");
}

TEST(Text, SuggestsOnlyNearWords) {
  const std::vector<std::string_view> known = {"not_null", "unique", "in"};
  EXPECT_EQ(DidYouMean("not_nul", known), "; did you mean 'not_null'?");
  EXPECT_EQ(DidYouMean("uniqeu", known), "; did you mean 'unique'?");
  EXPECT_EQ(DidYouMean("banana", known), "");
}

TEST(Text, KeepsMessagesOnOneLine) {
  EXPECT_EQ(Quoted("a\nb\x1b"), "'a\\nb\\x1b'");
  EXPECT_EQ(Printable("äöü", 2), "äö…");
  EXPECT_EQ(Counted(-1234567, "row"), "-1,234,567 rows");
}

}  // namespace
}  // namespace fireline
