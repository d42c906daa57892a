#include "engines/local/text/cells/spelt_time.h"

#include <array>

#include "core/calendar.h"
#include "core/text.h"

namespace fireline::text {
namespace {

constexpr char LowerLetter(char c) { return static_cast<char>(c | 0x20); }
constexpr bool IsLetter(char c) { return LowerLetter(c) >= 'a' && LowerLetter(c) <= 'z'; }

class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  std::optional<SpeltTime> Scan() {
    SpeltTime time;
    if (!ScanDate(time)) return std::nullopt;
    if (rest_.empty()) return time;

    Take(',');
    if (!Take('T') && !Take(' ')) return std::nullopt;
    const std::optional<std::int64_t> clock = ScanClock();
    const std::optional<std::int64_t> offset = ScanOffset();
    if (!clock || !offset || !rest_.empty()) return std::nullopt;
    time.has_time = true;
    if (time.day_first) *time.day_first += *clock - *offset;
    if (time.month_first) *time.month_first += *clock - *offset;
    return time;
  }

 private:
  struct Digits {
    int value = 0;
    int count = 0;
  };

  bool Take(char c) {
    if (rest_.empty() || rest_.front() != c) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool TakeWord(std::string_view word) {
    if (!EqualsIgnoreCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  Digits TakeDigits(int most) {
    Digits digits;
    for (; digits.count < most && !rest_.empty() && IsDigit(rest_.front()); ++digits.count) {
      digits.value = (digits.value * 10) + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return digits;
  }

  /// An English month, in full or cut to three letters or more. 0 if there is none.
  int TakeMonthName() {
    static constexpr std::array<std::string_view, 12> kMonths = {
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    std::size_t size = 0;
    while (size < rest_.size() && IsLetter(rest_[size])) ++size;
    if (size < 3) return 0;
    for (int month = 1; const std::string_view name : kMonths) {
      if (LowerLetter(rest_[0]) == name[0] && size <= name.size() &&
          TakeWord(name.substr(0, size))) {
        return month;
      }
      ++month;
    }
    return 0;
  }

  static std::optional<std::int64_t> Midnight(int year, int month, int day) {
    return ToDays({year, month, day}).transform([](auto days) { return days * kMicrosPerDay; });
  }

  /// For a spelling that says which number is the month.
  static bool SetDate(SpeltTime& time, Digits year, int month, int day) {
    const std::optional<std::int64_t> midnight = Midnight(year.value, month, day);
    if (year.count == 4) time.day_first = time.month_first = midnight;
    return midnight && (year.count == 4 || year.count == 2);
  }

  bool ScanDate(SpeltTime& time) {
    const Digits first = TakeDigits(4);
    if (first.count == 0) return ScanDateFromMonthName(time);
    if (first.count == 3 || rest_.empty()) return false;
    const char mark = rest_.front();
    if (!Take('-') && !Take('/') && !Take('.') && !Take(' ')) return false;

    const Digits second = TakeDigits(2);
    const int month = second.count > 0 ? second.value : TakeMonthName();
    if (!Take(mark) || (mark == ' ' && second.count > 0)) return false;
    if (first.count == 4) return SetDate(time, first, month, TakeDigits(2).value);
    const Digits year = TakeDigits(4);
    if (second.count == 0) return SetDate(time, year, month, first.value);

    const auto day_first = Midnight(year.value, second.value, first.value);
    const auto month_first = Midnight(year.value, first.value, second.value);
    if (!day_first && !month_first) return false;
    time.is_dotted = mark == '.';
    // Versions such as 1.2.10 are not dates with short years.
    if (year.count != 4) return year.count == 2 && (!time.is_dotted || second.count == 2);
    time.day_first = day_first;
    time.month_first = month_first;
    return true;
  }

  bool ScanDateFromMonthName(SpeltTime& time) {
    const int month = TakeMonthName();
    if (month == 0 || !Take(' ')) return false;
    const int day = TakeDigits(2).value;
    Take(',');
    return Take(' ') && SetDate(time, TakeDigits(4), month, day);
  }

  std::optional<std::int64_t> ScanClock() {
    Digits hour = TakeDigits(2);
    if (hour.count == 0 || !Take(':')) return std::nullopt;
    const Digits minute = TakeDigits(2);
    const bool has_second = Take(':');
    const Digits second = has_second ? TakeDigits(2) : Digits{.count = 2};
    if (minute.count != 2 || second.count != 2) return std::nullopt;

    Digits micros;
    if (has_second && (Take('.') || Take(','))) {
      micros = TakeDigits(6);
      if (micros.count == 0) return std::nullopt;
      for (; micros.count < 6; ++micros.count) micros.value *= 10;
      TakeDigits(3);  // Nanoseconds are cut, as in Spark.
    }
    Take(' ');
    if (rest_.size() >= 2 && LowerLetter(rest_[1]) == 'm') {
      const bool is_afternoon = TakeWord("pm");
      if (is_afternoon || TakeWord("am")) {
        if (hour.value < 1 || hour.value > 12) return std::nullopt;
        hour.value = (hour.value % 12) + (is_afternoon ? 12 : 0);
        Take(' ');
      }
    }
    if (hour.value > 23 || minute.value > 59 || second.value > 59) return std::nullopt;
    return (hour.value * kMicrosPerHour) + (minute.value * kMicrosPerMinute) +
           (second.value * kMicrosPerSecond) + micros.value;
  }

  std::optional<std::int64_t> ScanOffset() {
    if (rest_.empty() || Take('Z')) return 0;
    if (IsLetter(rest_.front()) && (TakeWord("utc") || TakeWord("gmt")) && rest_.empty()) return 0;
    const bool is_west = Take('-');
    if (!is_west && !Take('+')) return std::nullopt;
    const Digits hours = TakeDigits(2);
    const bool has_minutes = Take(':') || !rest_.empty();
    const Digits minutes = TakeDigits(2);
    if (hours.count == 0 || hours.value > 18) return std::nullopt;
    if (has_minutes && (minutes.count != 2 || minutes.value > 59)) return std::nullopt;
    const std::int64_t offset = (hours.value * kMicrosPerHour) + (minutes.value * kMicrosPerMinute);
    return is_west ? -offset : offset;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<SpeltTime> ScanSpeltTime(std::string_view text) { return TimeScanner(text).Scan(); }

}  // namespace fireline::text
