#include "core/loose_time.h"

#include <algorithm>
#include <cstdlib>

#include "core/calendar.h"
#include "core/loose_time_words.h"
#include "core/text.h"

namespace fireline {
namespace {

/// Longer text is no time, and is not worth splitting.
constexpr std::size_t kMaxLooseTimeBytes = 1'000;

struct LooseReading {
  /// Has no value unless the text gave the whole date and an offset of less than a day.
  std::optional<std::int64_t> micros;
};

/// Each `Read` method starts at a word and moves past all that it explains, or gives false.
class LooseTimeReader {
 public:
  explicit LooseTimeReader(std::string_view text) : words_(SplitTimeWords(text)) {}

  std::optional<LooseReading> Read() {
    while (Word(0).kind != kEnd) {
      if (!ReadPhrase()) return std::nullopt;
    }
    const auto [year, month, day] = date_.Resolve();
    const bool is_empty = date_.size() == 0 && !has_weekday_ && !hour_ && !minute_ && !second_;
    if (is_empty || year == 0 || year > 9999 || month > 12 || day > 31 || hour_ > 23 ||
        minute_ > 59 || second_ >= kMicrosPerMinute) {
      return std::nullopt;
    }
    // What is left out is taken from a leap year's January, which has room for any day.
    const std::optional<std::int64_t> days =
        ToDays({static_cast<int>(year.value_or(2000)), static_cast<int>(month.value_or(1)),
                static_cast<int>(day.value_or(1))});
    if (!days) return std::nullopt;
    const std::int64_t offset = is_utc_ ? 0 : offset_.value_or(0);
    if (date_.size() < 3 || std::abs(offset) >= 24 * 60) return LooseReading{};
    const std::int64_t minutes = (hour_.value_or(0) * 60) + minute_.value_or(0) - offset;
    return LooseReading{(*days * kMicrosPerDay) + (minutes * kMicrosPerMinute) +
                        second_.value_or(0)};
  }

 private:
  using enum TimeWord::Kind;
  using Role = LooseDate::Role;

  [[nodiscard]] const TimeWord& Word(std::ptrdiff_t ahead) const {
    static constexpr TimeWord kNothing;
    const std::ptrdiff_t index = at_ + ahead;
    return index >= 0 && index < std::ssize(words_) ? words_[index] : kNothing;
  }

  [[nodiscard]] bool IsMark(std::ptrdiff_t ahead, std::string_view marks) const {
    return Word(ahead).text.size() == 1 && marks.contains(Word(ahead).text);
  }

  bool Pass(std::ptrdiff_t words) {
    at_ += words;
    return true;
  }

  bool ReadPhrase() {
    const TimeWord& word = Word(0);
    if (word.IsNumber()) return ReadNumber(word);
    if (word.kind == kMonth) return ReadFromMonth();
    if (word.kind == kWeekday) {
      has_weekday_ = true;
      return Pass(1);
    }
    if (word.kind == kHalfOfDay) return hour_ && hour_ <= 12 && SetHour(*hour_, word) && Pass(1);
    if (hour_ && !has_zone_name_ && !offset_ && IsZoneName(word)) return ReadZoneName();
    if (hour_ && IsMark(0, "+-")) return ReadOffset(IsMark(0, "+") ? 1 : -1);
    return word.is_filler && Pass(1);
  }

  bool ReadNumber(const TimeWord& number) {
    const TimeWord& next = Word(1);
    const std::size_t length = number.text.size();
    const bool is_bare = next.text != ":" && next.kind != kUnit;
    if (date_.size() == 3 && !hour_ && is_bare && (length == 2 || length == 4)) {
      return ReadPackedClock(number, 0) && Pass(1);
    }
    if (length == 6 || number.text.find_first_of(".,") == 6) {
      if (date_.size() > 0 || number.kind == kDecimal) return ReadPackedClock(number, 0) && Pass(1);
      return date_.Add(number.Digits(0, 2)) && date_.Add(number.Digits(2, 2)) &&
             date_.Add(number.Digits(4, 2)) && Pass(1);
    }
    if (length == 8 || length == 12 || length == 14) {
      return date_.Add(number.Digits(0, 4), Role::kYear) && date_.Add(number.Digits(4, 2)) &&
             date_.Add(number.Digits(6, 2)) && (length == 8 || ReadPackedClock(number, 8)) &&
             Pass(1);
    }
    if (ReadAmountOfUnit(number)) return true;
    if (next.text == ":" && Word(2).kind != kEnd) return ReadClock();
    if (IsMark(1, "-/.")) return ReadSeparatedDate();
    if (next.kind == kEnd || next.is_filler) {
      if (Word(2).kind == kHalfOfDay) return SetHour(number.value, Word(2)) && Pass(3);
      return date_.Add(number.value) && Pass(2);
    }
    if (next.kind == kHalfOfDay && number.value < 24) return SetHour(number.value, next) && Pass(2);
    return date_.HasRoomForDay(number.value) && date_.Add(number.value) && Pass(1);
  }

  /// `hh`, `hhmm` or `hhmmss`, of which only the last may have a fraction.
  bool ReadPackedClock(const TimeWord& number, std::size_t from) {
    const std::size_t length = number.text.size() - from;
    if (number.kind == kDecimal && number.text.find_first_of(".,") != 6) return false;
    hour_ = number.Digits(from, 2);
    if (length >= 4) minute_ = number.Digits(from + 2, 2);
    if (length >= 6) second_ = (number.Digits(from + 4, 2) * kMicrosPerSecond) + number.millionths;
    return true;
  }

  /// `10h` or `10 hours`; and the `30` of `10h30`, which is in the next smaller unit.
  bool ReadAmountOfUnit(const TimeWord& number) {
    const int after = IsMark(1, " ") ? 2 : 1;
    const int before = IsMark(-1, " ") && Word(1).kind == kEnd ? -2 : -1;
    const bool is_named = Word(after).kind == kUnit;
    if (!is_named && Word(before).kind != kUnit) return false;
    const std::int64_t seconds = is_named ? Word(after).value : Word(before).value / 60;
    if (seconds == 3600) {
      hour_ = number.value;
      if (number.millionths > 0) minute_ = number.millionths * 60 / kMicrosPerSecond;
    }
    if (seconds == 60) SetMinute(number);
    if (seconds == 1) SetSecond(number);
    return Pass(is_named ? after + 1 : 1);
  }

  /// `10:30` or `10:30:15.5`
  bool ReadClock() {
    if (!Word(2).IsNumber()) return false;
    hour_ = Word(0).value;
    SetMinute(Word(2));
    if (!IsMark(3, ":") || Word(4).kind == kEnd) return Pass(3);
    SetSecond(Word(4));
    return Word(4).IsNumber() && Pass(5);
  }

  /// `2016-01-02`, `2/Jan/16` or `1/2`
  bool ReadSeparatedDate() {
    if (!date_.Add(Word(0))) return false;
    if (Word(2).kind == kEnd || Word(2).is_filler) return Pass(2);
    if (!date_.Add(Word(2))) return false;
    return Word(3).text == Word(1).text ? date_.Add(Word(4)) && Pass(5) : Pass(3);
  }

  /// `Jan`, `Jan-02-2016` or `January of 16`
  bool ReadFromMonth() {
    if (!date_.Add(Word(0))) return false;
    if (IsMark(1, "-/")) {
      if (!date_.Add(Word(2))) return false;
      return Word(3).text == Word(1).text ? date_.Add(Word(4)) && Pass(5) : Pass(3);
    }
    if (IsMark(1, " ") && EqualsIgnoreCase(Word(2).text, "of") && IsMark(3, " ") &&
        Word(4).kind == kInteger) {
      return date_.Add(LooseDate::WithCentury(Word(4).value), Role::kYear) && Pass(5);
    }
    return Pass(1);
  }

  static bool IsZoneName(const TimeWord& word) {
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    return word.text == "z" ||
           (word.text.size() <= 5 && std::ranges::all_of(word.text, is_capital));
  }

  /// Only the names of UTC move the time. As in POSIX, `GMT+3` is three hours behind it.
  bool ReadZoneName() {
    const std::string_view name = Word(0).text;
    const bool names_utc = name == "UTC" || name == "GMT" || name == "Z" || name == "z";
    has_zone_name_ = true;
    Pass(1);
    if (IsMark(0, "+-")) return ReadOffset(IsMark(0, "+") ? -1 : 1);
    is_utc_ = names_utc;
    return true;
  }

  /// `+01`, `+0100` or `+01:00`, perhaps with a name in brackets after it.
  bool ReadOffset(int sign) {
    const TimeWord& number = Word(1);
    if (number.kind != kInteger) return false;
    if (number.text.size() == 4) {
      offset_ = sign * ((number.Digits(0, 2) * 60) + number.Digits(2, 2));
    } else if (IsMark(2, ":")) {
      if (Word(3).kind != kInteger) return false;
      offset_ = sign * ((number.value * 60) + Word(3).value);
      Pass(2);
    } else {
      if (number.text.size() > 2) return false;
      offset_ = sign * number.value * 60;
    }
    Pass(2);
    if (!has_zone_name_ && Word(0).is_filler && IsMark(1, "(") && IsZoneName(Word(2)) &&
        Word(2).text.size() >= 3 && IsMark(3, ")")) {
      has_zone_name_ = true;
      is_utc_ = Word(2).text == "UTC" || Word(2).text == "GMT";
      Pass(4);
    }
    return true;
  }

  bool SetHour(std::int64_t hour, const TimeWord& half_of_day) {
    hour_ = hour <= 12 ? (hour % 12) + half_of_day.value : hour;
    return true;
  }

  void SetMinute(const TimeWord& number) {
    minute_ = number.value;
    second_ = number.millionths * 60 / kMicrosPerSecond * kMicrosPerSecond;
  }

  void SetSecond(const TimeWord& number) {
    second_ = (number.value * kMicrosPerSecond) + number.millionths;
  }

  std::vector<TimeWord> words_;
  std::ptrdiff_t at_ = 0;
  LooseDate date_;
  std::optional<std::int64_t> hour_;
  std::optional<std::int64_t> minute_;
  std::optional<std::int64_t> second_;  ///< In microseconds.
  std::optional<std::int64_t> offset_;  ///< In minutes ahead of UTC.
  bool has_weekday_ = false;
  bool has_zone_name_ = false;
  bool is_utc_ = false;
};

std::optional<LooseReading> ReadLooseTime(std::string_view text) {
  if (text.size() > kMaxLooseTimeBytes) return std::nullopt;
  return LooseTimeReader(text).Read();
}

}  // namespace

bool IsLooseTime(std::string_view text) { return ReadLooseTime(text).has_value(); }

std::optional<std::int64_t> ParseLooseTime(std::string_view text) {
  return ReadLooseTime(text).value_or(LooseReading{}).micros;
}

}  // namespace fireline
