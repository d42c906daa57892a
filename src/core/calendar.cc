#include "core/calendar.h"

#include <array>
#include <chrono>
#include <exception>

#include <fmt/format.h>

#include "core/text.h"
#include "core/text_cursor.h"
#include "fireline/value.h"

namespace fireline {
namespace {

// The calendar repeats every 400 years, which brings any year into the range of std::chrono.
constexpr std::int64_t kYearsPerCycle = 400;
constexpr std::int64_t kDaysPerCycle = 146'097;

/// Reads `[+-]yyyy[-m[-d]]`, and says whether the day was given.
std::optional<std::int64_t> TakeDate(TextCursor& text, int max_year_digits, bool& has_day) {
  const bool negative = text.Take('-');
  if (!negative) text.Take('+');
  const std::optional<int> year = text.TakeNumber(4, max_year_digits);
  std::optional<int> month = 1;
  std::optional<int> day = 1;
  if (text.Take('-')) {
    month = text.TakeNumber(1, 2);
    has_day = text.Take('-');
    if (has_day) day = text.TakeNumber(1, 2);
  }
  if (!year || !month || !day) return std::nullopt;
  return ToDays({negative ? -*year : *year, *month, *day});
}

/// Reads `h[:m[:s[.fraction]]]`. Only a time with seconds may go on to a zone.
std::optional<std::int64_t> TakeTimeOfDay(TextCursor& text) {
  const std::optional<int> hour = text.TakeNumber(1, 2);
  const std::optional<int> minute = text.Take(':') ? text.TakeNumber(1, 2) : 0;
  const bool has_seconds = text.Take(':');
  const std::optional<int> second = has_seconds ? text.TakeNumber(1, 2) : 0;
  if (!hour || !minute || !second || *hour > 23 || *minute > 59 || *second > 59) return {};
  if (!has_seconds && !text.AtEnd()) return std::nullopt;
  const std::int64_t fraction = text.Take('.') ? text.TakeFractionAsMicros() : 0;
  return (*hour * kMicrosPerHour) + (*minute * kMicrosPerMinute) + (*second * kMicrosPerSecond) +
         fraction;
}

/// How far ahead of UTC a named zone's clocks are when they show `local`.
std::optional<std::int64_t> RegionOffset(std::string_view name, std::int64_t local) {
  try {
    const std::chrono::local_seconds time{
        std::chrono::seconds{FloorDivide(local, kMicrosPerSecond)}};
    return std::chrono::locate_zone(name)->get_info(time).first.offset.count() * kMicrosPerSecond;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::optional<std::int64_t> ZoneOffset(std::string_view zone, std::int64_t local) {
  if (zone.contains('/')) return RegionOffset(zone, local);
  TextCursor text(zone);
  const std::optional<std::int64_t> offset = text.TakeUtcOffset();
  return text.AtEnd() ? offset : std::nullopt;
}

std::string FormatDateAndTime(std::int64_t micros, char separator) {
  const std::int64_t time = FloorModulo(micros, kMicrosPerDay);
  std::string text = fmt::format(
      "{}{}{:02}:{:02}:{:02}", FormatDate(FloorDivide(micros, kMicrosPerDay)), separator,
      time / kMicrosPerHour, time / kMicrosPerMinute % 60, time / kMicrosPerSecond % 60);
  if (const std::int64_t fraction = time % kMicrosPerSecond; fraction != 0) {
    text += fmt::format(".{:06}", fraction);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

}  // namespace

int DaysInMonth(int year, int month) {
  static constexpr std::array kDays = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return month == 2 && leap ? 29 : kDays.at(month - 1);
}

std::optional<std::int64_t> ToDays(CivilDate date) {
  if (date.month < 1 || date.month > 12 || date.day < 1 ||
      date.day > DaysInMonth(date.year, date.month)) {
    return std::nullopt;
  }
  const std::chrono::year year{static_cast<int>(FloorModulo(date.year, kYearsPerCycle))};
  const std::chrono::sys_days day{year / date.month / date.day};
  return day.time_since_epoch().count() + (FloorDivide(date.year, kYearsPerCycle) * kDaysPerCycle);
}

CivilDate ToCivil(std::int64_t days) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days{std::chrono::days{FloorModulo(days, kDaysPerCycle)}}};
  return {static_cast<int>(static_cast<int>(date.year()) +
                           (FloorDivide(days, kDaysPerCycle) * kYearsPerCycle)),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

std::optional<std::int64_t> ParseDate(std::string_view text) {
  TextCursor cursor(TrimBlanks(text));
  bool has_day = false;
  const std::optional<std::int64_t> days = TakeDate(cursor, 7, has_day);
  if (!days || !std::in_range<std::int32_t>(*days)) return std::nullopt;
  if (cursor.AtEnd() || (has_day && (cursor.Take(' ') || cursor.Take('T')))) return days;
  return std::nullopt;
}

std::optional<std::int64_t> ParseTimestamp(std::string_view text) {
  TextCursor cursor(TrimBlanks(text));
  bool has_day = false;
  const std::optional<std::int64_t> days = TakeDate(cursor, 6, has_day);
  if (!days) return std::nullopt;
  Int128 micros = Int128{*days} * kMicrosPerDay;
  if (!cursor.AtEnd()) {
    if (!has_day || !(cursor.Take(' ') || cursor.Take('T'))) return std::nullopt;
    const std::optional<std::int64_t> time = TakeTimeOfDay(cursor);
    if (!time) return std::nullopt;
    micros += *time;
  }
  if (!cursor.AtEnd()) {
    const auto offset = ZoneOffset(TrimBlanks(cursor.Rest()), static_cast<std::int64_t>(micros));
    if (!offset) return std::nullopt;
    micros -= *offset;
  }
  if (micros != static_cast<std::int64_t>(micros)) return std::nullopt;
  return static_cast<std::int64_t>(micros);
}

std::string FormatDate(std::int64_t days) {
  const CivilDate date = ToCivil(days);
  std::string_view sign;
  if (date.year < 0) sign = "-";
  if (date.year > 9999) sign = "+";
  return fmt::format("{}{:04}-{:02}-{:02}", sign, std::abs(date.year), date.month, date.day);
}

std::string FormatTimestamp(std::int64_t micros) { return FormatDateAndTime(micros, ' '); }

std::string FormatInstant(std::int64_t micros) { return FormatDateAndTime(micros, 'T') + 'Z'; }

}  // namespace fireline
