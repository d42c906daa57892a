#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
// RapidCheck uses `std::aligned_storage`, of which Clang warns here.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck/gtest.h>
#pragma GCC diagnostic pop

#include "core/calendar.h"
#include "rules/anomaly/assessment.h"
#include "testing/results.h"

namespace fireline {
namespace {

using Series = std::vector<PastValue>;

/// 1970-01-05, a Monday, at 02:00.
constexpr std::int64_t kFirstRun = (4 * kMicrosPerDay) + (2 * kMicrosPerHour);
constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

Series Daily(const std::vector<double>& values) {
  Series series;
  for (const double value : values)
    series.push_back({kFirstRun + (std::ssize(series) * kMicrosPerDay), value});
  return series;
}

/// Weekdays near 1000 and weekends near 200.
Series Weeks(int days, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> noise(0, 10);
  std::vector<double> values;
  for (int day = 0; day < days; ++day) values.push_back((day % 7 < 5 ? 1000 : 200) + noise(random));
  return Daily(values);
}

Assessment AssessLast(const AnomalyCondition& condition, const Series& series) {
  return Assess(condition, std::span(series).first(series.size() - 1), series.back());
}

Verdict Ours(const AnomalyStrategy& strategy, const std::vector<double>& values) {
  return AssessLast({strategy}, Daily(values)).verdict;
}

Verdict Deequs(const AnomalyStrategy& strategy, const std::vector<double>& values) {
  return Unwrap(AssessAsDeequ(strategy, Daily(values), values.size() - 1, values.size()))[0]
      .verdict;
}

AnomalyStrategy AnyStrategy() {
  return *rc::gen::element<AnomalyStrategy>(
      SimpleThresholdStrategy{-20, 30}, AbsoluteChangeStrategy{-40, 25, 1},
      AbsoluteChangeStrategy{-70, {}, 3}, RelativeChangeStrategy{0.5, 2, 2},
      BatchNormalStrategy{1, 2}, OnlineNormalStrategy{2, 1, 0}, OnlineNormalStrategy{{}, 1, 0.2},
      HoltWintersStrategy{3});
}

Series AnySeries() {
  const auto number = rc::gen::cast<double>(rc::gen::resize(100, rc::gen::inRange(-50, 50)));
  return Daily(*rc::gen::container<std::vector<double>>(*rc::gen::inRange(12, 30), number));
}

bool Covers(const ExpectedRange& range, double value, double slack) {
  return value >= range.low.value_or(-1e300) - slack && value <= range.high.value_or(1e300) + slack;
}

TEST(Anomaly, APointDoesNotWidenItsOwnBounds) {
  const std::vector<double> values = {10, 11, 9, 10, 11, 9, 5000};
  EXPECT_EQ(Ours(OnlineNormalStrategy{3, 3, 0}, values), Verdict::kFail);
  EXPECT_EQ(Deequs(OnlineNormalStrategy{3, 3}, values), Verdict::kPass);
}

TEST(Anomaly, AnOmittedSideIsOpenEvenWithNoDeviation) {
  const std::vector<double> values = {5, 5, 5, 5, 5, 1};
  EXPECT_EQ(Ours(BatchNormalStrategy{{}, 3}, values), Verdict::kPass);
  EXPECT_EQ(Deequs(BatchNormalStrategy{{}, 3}, values), Verdict::kFail);
  EXPECT_EQ(Ours(RelativeChangeStrategy{0.5, {}}, {0, 7}), Verdict::kPass);
  EXPECT_EQ(Deequs(RelativeChangeStrategy{0.5, {}}, {0, 7}), Verdict::kFail);
  EXPECT_EQ(Ours(RelativeChangeStrategy{0.5, 2}, {0, 7}), Verdict::kFail);
  EXPECT_EQ(Ours(RelativeChangeStrategy{0.5, 2}, {0, 0}), Verdict::kPass);
}

TEST(Anomaly, RoundingDecidesNothing) {
  EXPECT_EQ(Ours(BatchNormalStrategy{3, 3}, {0.3, 0.3, 0.3, 0.3, 0.3, 0.1 + 0.2}), Verdict::kPass);
  EXPECT_EQ(Ours(AbsoluteChangeStrategy{{}, 0.2}, {0.1, 0.1 + 0.2}), Verdict::kPass);
  EXPECT_EQ(Ours(HoltWintersStrategy{}, std::vector(30, 0.1)), Verdict::kPass);
}

TEST(Anomaly, NanFailsAndStaysOutOfBaselines) {
  EXPECT_EQ(Ours(BatchNormalStrategy{{}, 3}, {1, 2, 3, 4, 5, kNoNumber}), Verdict::kFail);
  const Assessment after = AssessLast({AbsoluteChangeStrategy{-1, 1}}, Daily({4, kNoNumber, 5}));
  EXPECT_EQ(after.expected.low, 3);
  EXPECT_EQ(after.verdict, Verdict::kPass);
}

TEST(Anomaly, AnEarlierAnomalyIsLeftOutOnlyIfAsked) {
  const std::vector<double> values = {10, 11, 9, 10, 11, 9, 5000, 2000};
  EXPECT_EQ(Ours(OnlineNormalStrategy{3, 3, 0, true}, values), Verdict::kFail);
  EXPECT_EQ(Ours(OnlineNormalStrategy{3, 3, 0, false}, values), Verdict::kPass);
}

TEST(Anomaly, HoltWintersKeepsTheWeekThroughMissedRepeatedAndLateRuns) {
  Series series = Weeks(41, 1);  // To a Saturday.
  series.erase(series.begin() + 30, series.begin() + 33);
  series.erase(series.begin() + 2);
  series.insert(series.begin() + 20, {series[20].at - kMicrosPerHour, 0});
  series.back().at += 9 * kMicrosPerHour;
  // Starting at 23:50, some runs slip past midnight.
  for (std::size_t i = 0; i < series.size(); ++i)
    series[i].at += (((22 * 60) - 10) + (i % 2 * 20)) * kMicrosPerMinute;
  const Assessment saturday = AssessLast({HoltWintersStrategy{}}, series);
  EXPECT_EQ(saturday.verdict, Verdict::kPass);
  EXPECT_GT(saturday.expected.low, 100);
  EXPECT_LT(saturday.expected.high, 300);
}

TEST(Anomaly, HoltWintersTakesFiveWorkingDaysForACycle) {
  Series series;
  for (int day = 0; day < 29; ++day) {
    if (day % 7 < 5) series.push_back({day * kMicrosPerDay, day % 7 == 0 ? 900.0 : 100.0});
  }
  const Assessment monday = AssessLast({HoltWintersStrategy{5}}, series);
  EXPECT_NEAR(monday.expected.low.value(), 900, 1e-6);
}

TEST(Anomaly, HoltWintersSkipsADayThatItHasNeverSeen) {
  Series series = Weeks(35, 2);
  std::erase_if(series, [](const PastValue& past) {
    const std::int64_t day = (past.at - kFirstRun) / kMicrosPerDay;
    return day % 7 == 6 && day < 34;
  });
  EXPECT_EQ(AssessLast({HoltWintersStrategy{}}, series).verdict, Verdict::kSkipped);
}

TEST(Anomaly, SeasonalConditionsSeldomCryWolfAndCatchAQuietWeekday) {
  const std::vector<AnomalyCondition> conditions = {
      {HoltWintersStrategy{}},
      {.strategy = OnlineNormalStrategy{3, 3, 0}, .same = SameTime::kWeekdayOrWeekend}};
  for (const AnomalyCondition& condition : conditions) {
    std::ptrdiff_t alarms = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
      Series series = Weeks(71, seed);
      alarms += std::ranges::count(Unwrap(Backtest(condition, series, 21, 71)), Verdict::kFail,
                                   &Assessment::verdict);
      series.back().value = 200;
      EXPECT_EQ(AssessLast(condition, series).verdict, Verdict::kFail);
    }
    EXPECT_LT(alarms, 50) << "of 1,000 ordinary days";
  }
}

RC_GTEST_PROP(AnomalyProperty, LaterValuesChangeNoVerdict, ()) {
  const AnomalyCondition condition{AnyStrategy()};
  const Series series = AnySeries();
  const auto cut = *rc::gen::inRange<std::size_t>(1, series.size());
  const Assessment whole = Unwrap(Backtest(condition, series, 0, series.size()))[cut - 1];
  const Assessment part =
      Unwrap(Backtest(condition, std::span(series).first(cut), cut - 1, series.size()))[0];
  RC_ASSERT(whole.verdict == part.verdict);
  RC_ASSERT(whole.expected.low == part.expected.low && whole.expected.high == part.expected.high);
}

RC_GTEST_PROP(AnomalyProperty, TheRangeDoesNotDependOnTheValue, ()) {
  const AnomalyCondition condition{AnyStrategy()};
  Series series = AnySeries();
  const ExpectedRange before = AssessLast(condition, series).expected;
  series.back().value = *rc::gen::arbitrary<int>();
  const ExpectedRange after = AssessLast(condition, series).expected;
  RC_ASSERT(before.low == after.low && before.high == after.high);
}

RC_GTEST_PROP(AnomalyProperty, AValueFailsJustWhenItIsOutsideItsRange, ()) {
  const AnomalyCondition condition{
      AnyStrategy(), *rc::gen::element(AnomalyBehaviour::kFireline, AnomalyBehaviour::kDeequ)};
  const Series series = AnySeries();
  std::size_t i = 10;
  for (const Assessment& each : Unwrap(Backtest(condition, series, i, series.size()))) {
    const bool passed = each.verdict == Verdict::kPass;
    RC_ASSERT(each.verdict != Verdict::kSkipped);
    RC_ASSERT(Covers(each.expected, series[i++].value, passed ? 1e-9 : -1e-13) == passed);
  }
}

RC_GTEST_PROP(AnomalyProperty, BothBehavioursAgreeWhereDeequHasNoSurprise, ()) {
  const auto strategy = *rc::gen::element<AnomalyStrategy>(
      SimpleThresholdStrategy{-20, 30}, AbsoluteChangeStrategy{-40, 25, *rc::gen::inRange(0, 5)},
      RelativeChangeStrategy{0.5, 2, *rc::gen::inRange(1, 5)}, BatchNormalStrategy{1.1, 0.7});
  const Series series = AnySeries();
  const auto deequs = Unwrap(AssessAsDeequ(strategy, series, series.size() - 1, series.size()));
  RC_ASSERT(AssessLast({strategy}, series).verdict == deequs[0].verdict);
}

RC_GTEST_PROP(AnomalyProperty, ARangeFollowsAChangeOfUnit, ()) {
  const AnomalyCondition condition{*rc::gen::element<AnomalyStrategy>(
      BatchNormalStrategy{1, 2}, OnlineNormalStrategy{2, 1, 0}, HoltWintersStrategy{3})};
  Series series = AnySeries();
  const ExpectedRange before = AssessLast(condition, series).expected;
  const double unit = std::ldexp(1, *rc::gen::inRange(-40, 40));
  for (PastValue& past : series) past.value *= unit;
  const ExpectedRange after = AssessLast(condition, series).expected;
  RC_ASSERT(*before.low * unit == *after.low && *before.high * unit == *after.high);
}

RC_GTEST_PROP(AnomalyProperty, HoltWintersRepeatsAnExactCycle, ()) {
  const int period = *rc::gen::inRange(2, 13);
  const Series cycle = AnySeries();
  std::vector<double> values;
  for (int i = *rc::gen::inRange(period + 8, 60) + period; i > 0; --i)
    values.push_back(cycle[i % period].value);
  RC_ASSERT(Ours(HoltWintersStrategy{period}, values) == Verdict::kPass);
  values.back() += 0.01;
  RC_ASSERT(Ours(HoltWintersStrategy{period}, values) == Verdict::kFail);
}

}  // namespace
}  // namespace fireline
