#include <algorithm>
#include <array>
#include <cmath>

#include "core/calendar.h"
#include "core/datetime_pattern.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/local/eval/kernels/numbers.h"
#include "engines/local/eval/kernels/per_row.h"
#include "engines/local/eval/kernels/time_shift.h"

namespace fireline {
namespace {

using std::int64_t;
using std::string_view;

int64_t DayOf(int64_t micros) { return FloorDivide(micros, kMicrosPerDay); }
int64_t TimeOfDay(int64_t micros) { return FloorModulo(micros, kMicrosPerDay); }
int64_t MonthNumber(const CivilDate& date) { return (int64_t{date.year} * 12) + date.month - 1; }

std::optional<int64_t> AsDate(std::optional<int64_t> days) {
  return days && std::in_range<std::int32_t>(*days) ? days : std::nullopt;
}

std::optional<int64_t> AsTimestamp(std::optional<int64_t> days, Int128 micros) {
  if (!days) return std::nullopt;
  return IntegerWidth(TypeId::kTimestamp).Fit((Int128{*days} * kMicrosPerDay) + micros);
}

int64_t DayOfYear(int64_t days) {
  const CivilDate date = ToCivil(days);
  int64_t number = date.day;
  for (int month = 1; month < date.month; ++month) number += DaysInMonth(date.year, month);
  return number;
}

/// An ISO week belongs to the year of its Thursday.
int64_t WeekOfYear(int64_t days) { return ((DayOfYear(days - Weekday(days) + 3) - 1) / 7) + 1; }

std::optional<int64_t> AddMonths(int64_t days, int64_t months) {
  const CivilDate date = ToCivil(days);
  const int64_t target = MonthNumber(date) + months;
  const auto year = static_cast<int>(FloorDivide(target, 12));
  const auto month = static_cast<int>(FloorModulo(target, 12)) + 1;
  return AsDate(ToDays({year, month, std::min(date.day, DaysInMonth(year, month))}));
}

int64_t LastDay(int64_t days) {
  const CivilDate date = ToCivil(days);
  return days - date.day + DaysInMonth(date.year, date.month);
}

std::optional<int64_t> NextDay(int64_t days, string_view name) {
  constexpr auto kNames = std::to_array<string_view>(
      {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
  const auto* wanted = std::ranges::find_if(kNames, [&](string_view full) {
    return EqualsIgnoreCase(
        name, name.size() == 2 || name.size() == 3 ? full.substr(0, name.size()) : full);
  });
  if (wanted == kNames.end()) return std::nullopt;
  return AsDate(days + 1 + FloorModulo(wanted - kNames.begin() - Weekday(days + 1), 7));
}

std::optional<int64_t> MakeDate(int64_t year, int64_t month, int64_t day) {
  return AsDate(ToDays({static_cast<int>(year), static_cast<int>(month), static_cast<int>(day)}));
}

std::optional<int64_t> MakeTimestamp(int64_t year, int64_t month, int64_t day, int64_t hour,
                                     int64_t minute, Int128 micros) {
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0 ||
      micros > kMicrosPerMinute) {
    return std::nullopt;
  }
  return AsTimestamp(MakeDate(year, month, day),
                     (hour * kMicrosPerHour) + (minute * kMicrosPerMinute) + micros);
}

/// Whole if both fall on the same day of the month, or on the last; otherwise a month is 31 days.
double MonthsBetween(int64_t end, int64_t start, bool round) {
  const CivilDate to = ToCivil(DayOf(end));
  const CivilDate from = ToCivil(DayOf(start));
  const auto whole = static_cast<double>(MonthNumber(to) - MonthNumber(from));
  if (to.day == from.day ||
      (LastDay(DayOf(end)) == DayOf(end) && LastDay(DayOf(start)) == DayOf(start))) {
    return whole;
  }
  constexpr int64_t kSecondsPerDay = kMicrosPerDay / kMicrosPerSecond;
  const int64_t seconds = ((to.day - from.day) * kSecondsPerDay) +
                          (TimeOfDay(end) / kMicrosPerSecond) -
                          (TimeOfDay(start) / kMicrosPerSecond);
  const double months = whole + (static_cast<double>(seconds) / (31 * kSecondsPerDay));
  return round ? std::floor((months * 1e8) + 0.5) / 1e8 : months;
}

/// A span of whole months, or else of microseconds.
struct TimeUnit {
  string_view name;
  int64_t months = 0;
  int64_t micros = 0;
};

const TimeUnit* FindTimeUnit(string_view name) {
  static constexpr auto kUnits = std::to_array<TimeUnit>({
      {"year", 12},
      {"yyyy", 12},
      {"yy", 12},
      {"quarter", 3},
      {"month", 1},
      {"mon", 1},
      {"mm", 1},
      {"week", 0, 7 * kMicrosPerDay},
      {"day", 0, kMicrosPerDay},
      {"dd", 0, kMicrosPerDay},
      {"dayofyear", 0, kMicrosPerDay},
      {"hour", 0, kMicrosPerHour},
      {"minute", 0, kMicrosPerMinute},
      {"second", 0, kMicrosPerSecond},
      {"millisecond", 0, 1000},
      {"microsecond", 0, 1},
  });
  const auto* unit = std::ranges::find(kUnits, AsciiLower(name), &TimeUnit::name);
  return unit == kUnits.end() ? nullptr : unit;
}

Result<TimeUnit> RequireTimeUnit(string_view name) {
  if (const TimeUnit* unit = FindTimeUnit(name)) return *unit;
  return EvaluationError("{} is not a unit of time", Quoted(name));
}

bool IsLongerThanDay(const TimeUnit& unit) {
  return unit.months > 0 || unit.micros > kMicrosPerDay;
}

/// The first day of the week, month, quarter or year.
std::optional<int64_t> StartOfPeriod(int64_t days, const TimeUnit& unit) {
  if (unit.months == 0) return AsDate(days - Weekday(days));
  const CivilDate date = ToCivil(days);
  return MakeDate(date.year, date.month - ((date.month - 1) % unit.months), 1);
}

// As in Spark, truncating to an unknown unit gives null.

Result<Kernel> TruncateDateKernel(string_view name) {
  return PerRow([unit = FindTimeUnit(name)](int64_t days) {
    return unit != nullptr && IsLongerThanDay(*unit) ? StartOfPeriod(days, *unit) : std::nullopt;
  });
}

Result<Kernel> TruncateTimestampKernel(string_view name) {
  return PerRow([unit = FindTimeUnit(name)](string_view, int64_t micros) -> std::optional<int64_t> {
    if (unit == nullptr) return std::nullopt;
    if (IsLongerThanDay(*unit)) return AsTimestamp(StartOfPeriod(DayOf(micros), *unit), 0);
    return AsTimestamp(0, Int128{micros} - FloorModulo(micros, unit->micros));
  });
}

Result<Kernel> TimestampAddKernel(string_view name) {
  const TimeUnit unit = FIRELINE_TRY(RequireTimeUnit(name));
  return PerRow([unit](string_view, int64_t count, int64_t micros) {
    if (unit.months == 0) return AsTimestamp(0, micros + (Int128{count} * unit.micros));
    return std::in_range<std::int32_t>(count) ? ShiftByMonths(micros, count * unit.months)
                                              : std::nullopt;
  });
}

/// Counts complete units.
Result<Kernel> TimestampDiffKernel(string_view name) {
  const TimeUnit unit = FIRELINE_TRY(RequireTimeUnit(name));
  return PerRow([unit](string_view, int64_t start, int64_t end) -> std::optional<int64_t> {
    if (unit.months == 0)
      return IntegerWidth(TypeId::kBigint).Fit((Int128{end} - start) / unit.micros);
    // With 32 days to every month, a division finds how many of them are complete.
    const auto position = [](int64_t micros) {
      const CivilDate date = ToCivil(DayOf(micros));
      return (Int128{(MonthNumber(date) * 32) + date.day} * kMicrosPerDay) + TimeOfDay(micros);
    };
    return static_cast<int64_t>((position(end) - position(start)) /
                                (32 * kMicrosPerDay * unit.months));
  });
}

Result<Kernel> FormatTimeKernel(string_view text) {
  const DatetimePattern pattern = FIRELINE_TRY(DatetimePattern::Compile(text));
  return PerRow([pattern](int64_t micros) { return pattern.Format(micros); });
}

Result<Kernel> ParseTimeKernel(string_view text) {
  const DatetimePattern pattern = FIRELINE_TRY(DatetimePattern::Compile(text));
  return PerRow([pattern](string_view cell) { return pattern.Parse(cell); });
}

}  // namespace

std::optional<int64_t> ShiftByMonths(int64_t micros, int64_t months) {
  if (!std::in_range<std::int32_t>(months)) return std::nullopt;
  return AsTimestamp(AddMonths(DayOf(micros), months), TimeOfDay(micros));
}

void AddTimeKernels(KernelTable& table) {
  const auto add = [&](string_view name, int64_t (*function)(int64_t)) {
    table.Add(name, PerRow(function));
  };
  add("year", [](int64_t days) -> int64_t { return ToCivil(days).year; });
  add("quarter", [](int64_t days) -> int64_t { return (ToCivil(days).month + 2) / 3; });
  add("month", [](int64_t days) -> int64_t { return ToCivil(days).month; });
  add("dayofmonth", [](int64_t days) -> int64_t { return ToCivil(days).day; });
  add("dayofweek", [](int64_t days) { return Weekday(days + 1) + 1; });
  add("dayofyear", DayOfYear);
  add("weekday", Weekday);
  add("weekofyear", WeekOfYear);
  add("last_day", LastDay);
  add("hour", [](int64_t micros) { return TimeOfDay(micros) / kMicrosPerHour; });
  add("minute", [](int64_t micros) { return TimeOfDay(micros) / kMicrosPerMinute % 60; });
  add("second", [](int64_t micros) { return TimeOfDay(micros) / kMicrosPerSecond % 60; });
  add("unix_micros", [](int64_t micros) { return micros; });
  add("timestamp_micros", [](int64_t micros) { return micros; });

  table.Add("date_add", PerRow([](int64_t days, int64_t count) -> int64_t {
              return static_cast<std::int32_t>(days + count);
            }));
  table.Add("datediff", PerRow([](int64_t end, int64_t start) -> int64_t {
              return static_cast<std::int32_t>(end - start);
            }));
  table.Add("add_months", PerRow(AddMonths));
  table.Add("months_between", PerRow(MonthsBetween));
  table.Add("next_day", PerRow(NextDay));
  table.Add("make_date", PerRow(MakeDate));
  table.Add("make_timestamp", PerRow(MakeTimestamp));
  table.AddWithPattern("trunc", 1, TruncateDateKernel);
  table.AddWithPattern("date_trunc", 0, TruncateTimestampKernel);
  table.AddWithPattern("timestampadd", 0, TimestampAddKernel);
  table.AddWithPattern("timestampdiff", 0, TimestampDiffKernel);
  table.AddWithPattern("date_format", 1, FormatTimeKernel);
  table.AddWithPattern("to_timestamp", 1, ParseTimeKernel);
}

}  // namespace fireline
