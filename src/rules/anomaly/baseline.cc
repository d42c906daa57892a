#include "rules/anomaly/baseline.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/calendar.h"
#include "core/duration.h"

namespace fireline {
namespace {

/// A year of weeks. Older cycles have next to no weight, and would only slow the fit.
constexpr std::int64_t kMostCycles = 52;

/// From 0 for Monday.
std::int64_t DayOfWeek(std::int64_t at) {
  return FloorModulo(FloorDivide(at, kMicrosPerDay) + 3, 7);
}

std::int64_t PlaceInCalendar(SameTime same, std::int64_t at) {
  switch (same) {
    case SameTime::kDayOfWeek:
      return DayOfWeek(at);
    case SameTime::kWeekdayOrWeekend:
      return DayOfWeek(at) >= 5 ? 1 : 0;
    case SameTime::kHourOfDay:
      return FloorModulo(at, kMicrosPerDay) / kMicrosPerHour;
    case SameTime::kDayOfMonth:
      return ToCivil(FloorDivide(at, kMicrosPerDay)).day;
  }
  std::unreachable();
}

std::string DescribePlace(SameTime same, std::int64_t place) {
  static constexpr std::array kDays = {"Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"};
  switch (same) {
    case SameTime::kDayOfWeek:
      return fmt::format(" on {}days", kDays.at(place));
    case SameTime::kWeekdayOrWeekend:
      return place == 0 ? " on weekdays" : " at weekends";
    case SameTime::kHourOfDay:
      return fmt::format(" in the hour from {:02}:00 UTC", place);
    case SameTime::kDayOfMonth:
      return fmt::format(" on day {} of a month", place);
  }
  std::unreachable();
}

/// Cycles of 7 among daily runs are weeks, and those of 24 or 168 among hourly runs are days or
/// weeks. Any other cycle may have gaps by design, as five working days do.
std::optional<std::int64_t> EvidentStep(int period, std::span<const PastValue> baseline) {
  if (baseline.size() < 2 || (period != 7 && period != 24 && period != 168)) return std::nullopt;
  const std::int64_t step = period == 7 ? kMicrosPerDay : kMicrosPerHour;
  std::size_t regular = 0;
  for (std::size_t i = 1; i < baseline.size(); ++i) {
    if (std::abs(baseline[i].at - baseline[i - 1].at - step) <= step / 4) ++regular;
  }
  return 2 * regular >= baseline.size() - 1 ? std::optional(step) : std::nullopt;
}

/// The time within a step around which the runs gather, so that neither a late run nor a schedule
/// near midnight lands in the wrong step.
std::int64_t UsualOffset(std::span<const PastValue> baseline, std::int64_t step) {
  const double turn = 2 * std::numbers::pi / static_cast<double>(step);
  double sines = 0;
  double cosines = 0;
  for (const PastValue& past : baseline) {
    const double angle = turn * static_cast<double>(FloorModulo(past.at, step));
    sines += std::sin(angle);
    cosines += std::cos(angle);
  }
  return std::llround(std::atan2(sines, cosines) / turn);
}

}  // namespace

bool IsComparable(const AnomalyCondition& condition, std::int64_t earlier, std::int64_t at) {
  const HistoryFilter& filter = condition.filter;
  if (earlier < filter.from.value_or(earlier) || earlier > filter.to.value_or(earlier))
    return false;
  if (condition.window && at - earlier > *condition.window) return false;
  return !condition.same ||
         PlaceInCalendar(*condition.same, earlier) == PlaceInCalendar(*condition.same, at);
}

std::vector<PastValue> BaselineOf(const AnomalyCondition& condition,
                                  std::span<const PastValue> earlier, std::int64_t at) {
  std::vector<PastValue> baseline;
  for (const PastValue& past : earlier) {
    if (std::isfinite(past.value) && IsComparable(condition, past.at, at)) baseline.push_back(past);
  }
  return baseline;
}

std::string DescribeBaseline(const AnomalyCondition& condition, std::int64_t at) {
  std::string words;
  if (condition.same) words = DescribePlace(*condition.same, PlaceInCalendar(*condition.same, at));
  if (condition.window) words += " in the last " + FormatDuration(*condition.window);
  const HistoryFilter& filter = condition.filter;
  if (!filter.tags.empty()) words += " with the rule's tags";
  if (filter.from || filter.to) words += " within the rule's dates";
  return words;
}

std::vector<double> EvenlySpaced(const HoltWintersStrategy& strategy,
                                 std::span<const PastValue> baseline, std::int64_t at) {
  const std::optional<std::int64_t> step =
      strategy.every ? strategy.every : EvidentStep(strategy.series_periodicity, baseline);
  const std::int64_t start = step ? UsualOffset(baseline, *step) - (*step / 2) : 0;
  std::vector<double> values;
  for (std::size_t i = 0; i < baseline.size(); ++i) {
    const std::int64_t steps_back =
        step ? FloorDivide(at - start, *step) - FloorDivide(baseline[i].at - start, *step)
             : static_cast<std::int64_t>(baseline.size() - i);
    if (steps_back < 1 || steps_back > kMostCycles * strategy.series_periodicity) continue;
    if (values.empty()) values.assign(steps_back, std::numeric_limits<double>::quiet_NaN());
    // Of two runs in one step, the later is taken to correct the earlier.
    values[values.size() - steps_back] = baseline[i].value;
  }
  return values;
}

}  // namespace fireline
