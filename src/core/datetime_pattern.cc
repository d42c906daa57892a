#include "core/datetime_pattern.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"
#include "core/text_cursor.h"

namespace fireline {
namespace {

using Part = DatetimePattern::Part;

constexpr std::array<std::string_view, 12> kMonthNames = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
/// From 1970-01-01.
constexpr std::array<std::string_view, 7> kDayNames = {"Thursday", "Friday",  "Saturday", "Sunday",
                                                       "Monday",   "Tuesday", "Wednesday"};

/// How many times a letter may be repeated; 0 for one that we do not know.
int MaxRepeats(char letter) {
  static constexpr std::string_view kLetters = "yMLdDEaHkKhmsSQqXxZz";
  static constexpr std::string_view kRepeats = "64423412222229223333";
  const std::size_t index = kLetters.find(letter);
  return index == std::string_view::npos ? 0 : kRepeats[index] - '0';
}

std::string_view NameAtWidth(std::string_view name, int count) {
  return count == 4 ? name : name.substr(0, 3);
}

std::optional<int> TakeName(TextCursor& text, std::span<const std::string_view> names, int count) {
  for (int i = 0; i < std::ssize(names); ++i) {
    if (text.Take(NameAtWidth(names[i], count))) return i;
  }
  return std::nullopt;
}

/// The fields that have been read so far.
struct ClockReading {
  CivilDate date;
  std::optional<int> day_of_year;
  std::optional<int> weekday;
  int hour = 0;
  int minute = 0;
  int second = 0;
  std::int64_t fraction = 0;
  bool twelve_hour = false;
  bool afternoon = false;
  std::int64_t offset = 0;

  bool Take(TextCursor& text, const Part& part);
  [[nodiscard]] std::optional<std::int64_t> ToMicros() const;
};

bool ClockReading::Take(TextCursor& text, const Part& part) {
  const auto store = [](std::optional<int> number, int low, int high, int& field) {
    field = number.value_or(0);
    return number && low <= *number && *number <= high;
  };
  const auto take = [&](int low, int high, int& field) {
    return store(text.TakeNumber(part.count, 2), low, high, field);
  };
  switch (part.letter) {
    case 'y': {
      const bool short_year = part.count == 2;
      const int max_digits = short_year ? 2 : std::max(part.count, 4);
      const bool found = store(text.TakeNumber(part.count, max_digits), 0, 999'999, date.year);
      if (short_year) date.year += 2000;
      return found;
    }
    case 'M':
    case 'L':
      if (part.count <= 2) return take(1, 12, date.month);
      date.month = TakeName(text, kMonthNames, part.count).value_or(-1) + 1;
      return date.month != 0;
    case 'd':
      return take(1, 31, date.day);
    case 'D':
      return store(text.TakeNumber(part.count, 3), 1, 366, day_of_year.emplace());
    case 'E':
      weekday = TakeName(text, kDayNames, part.count);
      return weekday.has_value();
    case 'a':
      afternoon = text.Take("PM");
      return afternoon || text.Take("AM");
    case 'H':
      return take(0, 23, hour);
    case 'k':
      return take(1, 24, hour);
    case 'K':
    case 'h':
      twelve_hour = true;
      return part.letter == 'K' ? take(0, 11, hour) : take(1, 12, hour);
    case 'm':
      return take(0, 59, minute);
    case 's':
      return take(0, 59, second);
    case 'S': {
      const std::size_t before = text.Rest().size();
      fraction = text.TakeFractionAsMicros();
      const auto digits = static_cast<int>(before - text.Rest().size());
      return 1 <= digits && digits <= part.count;
    }
    case 'Q':
    case 'q':
      return false;
    case 0:
      return text.Take(part.text);
    default: {
      const std::optional<std::int64_t> found = text.TakeUtcOffset();
      offset = found.value_or(0);
      return found.has_value();
    }
  }
}

std::optional<std::int64_t> ClockReading::ToMicros() const {
  std::optional<std::int64_t> days = ToDays(day_of_year ? CivilDate{date.year, 1, 1} : date);
  if (!days || date.year > 290'000) return std::nullopt;
  *days += day_of_year.value_or(1) - 1;
  if (day_of_year && ToCivil(*days).year != date.year) return std::nullopt;
  if (weekday && *weekday != FloorModulo(*days, 7)) return std::nullopt;
  const int hour_of_day = twelve_hour ? (hour % 12) + (afternoon ? 12 : 0) : hour % 24;
  return (*days * kMicrosPerDay) + (hour_of_day * kMicrosPerHour) + (minute * kMicrosPerMinute) +
         (second * kMicrosPerSecond) + fraction - offset;
}

std::string FormatPart(const Part& part, std::int64_t days, std::int64_t time) {
  const CivilDate date = ToCivil(days);
  const std::int64_t hour = time / kMicrosPerHour;
  const auto padded = [&](std::int64_t number) {
    return fmt::format("{:0{}}", number, part.count);
  };
  switch (part.letter) {
    case 'y':
      if (part.count == 2) return padded(FloorModulo(date.year, 100));
      if (date.year < 0) return '-' + padded(-date.year);
      return (part.count == 4 && date.year > 9999 ? "+" : "") + padded(date.year);
    case 'M':
    case 'L':
      if (part.count <= 2) return padded(date.month);
      return std::string(NameAtWidth(kMonthNames.at(date.month - 1), part.count));
    case 'd':
      return padded(date.day);
    case 'D':
      return padded(days - ToDays({date.year, 1, 1}).value_or(days) + 1);
    case 'E':
      return std::string(NameAtWidth(kDayNames.at(FloorModulo(days, 7)), part.count));
    case 'Q':
    case 'q':
      return padded((date.month + 2) / 3);
    case 'a':
      return hour < 12 ? "AM" : "PM";
    case 'H':
      return padded(hour);
    case 'k':
      return padded(((hour + 23) % 24) + 1);
    case 'K':
      return padded(hour % 12);
    case 'h':
      return padded(((hour + 11) % 12) + 1);
    case 'm':
      return padded(time / kMicrosPerMinute % 60);
    case 's':
      return padded(time / kMicrosPerSecond % 60);
    case 'S':
      return fmt::format("{:06}000", time % kMicrosPerSecond).substr(0, part.count);
    case 'X':
      return "Z";
    case 'x':
      return std::array{"+00", "+0000", "+00:00"}.at(part.count - 1);
    case 'Z':
      return "+0000";
    case 'z':
      return "UTC";
    default:
      return part.text;
  }
}

}  // namespace

Result<DatetimePattern> DatetimePattern::Compile(std::string_view pattern) {
  DatetimePattern compiled;
  bool quoted = false;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (c == '\'' && !pattern.substr(i).starts_with("''")) {
      quoted = !quoted;
    } else if (!quoted && (IsAsciiLetter(c) || std::string_view("[]{}#").contains(c))) {
      const std::string_view run = pattern.substr(i, pattern.find_first_not_of(c, i) - i);
      if (std::ssize(run) > MaxRepeats(c)) {
        return EvaluationError("the date pattern {} has {}, which is not supported",
                               Quoted(pattern), Quoted(run));
      }
      compiled.parts_.push_back({.letter = c, .count = static_cast<int>(run.size())});
      i += run.size() - 1;
    } else {
      compiled.parts_.push_back({.text = std::string(1, c)});
      if (c == '\'') ++i;
    }
  }
  if (quoted) return EvaluationError("the date pattern {} has an unclosed quote", Quoted(pattern));
  return compiled;
}

std::optional<std::int64_t> DatetimePattern::Parse(std::string_view text) const {
  TextCursor cursor(text);
  ClockReading reading;
  for (const Part& part : parts_) {
    if (!reading.Take(cursor, part)) return std::nullopt;
  }
  return cursor.AtEnd() ? reading.ToMicros() : std::nullopt;
}

std::string DatetimePattern::Format(std::int64_t micros) const {
  std::string text;
  for (const Part& part : parts_) {
    text +=
        FormatPart(part, FloorDivide(micros, kMicrosPerDay), FloorModulo(micros, kMicrosPerDay));
  }
  return text;
}

bool DatetimePattern::HasTime() const {
  return std::ranges::any_of(
      parts_, [](const Part& part) { return std::string_view("HkKhmsS").contains(part.letter); });
}

}  // namespace fireline
