#include "core/loose_time_words.h"

#include <algorithm>
#include <array>

#include "core/calendar.h"
#include "core/text.h"
#include "core/text_cursor.h"

namespace fireline {
namespace {

constexpr std::int64_t kLargestTimeNumber = 1'000'000'000'000;

/// The bytes of the blank that starts the text, or 0. Clocks are often printed with the no-break
/// spaces before `PM`.
std::size_t BlankLength(std::string_view text) {
  if (std::string_view(" \t\n\v\f\r").contains(text[0])) return 1;
  for (const std::string_view blank : {"\u00A0", "\u2009", "\u202F", "\u3000"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

TimeWord NamedTimeWord(std::string_view text) {
  using enum TimeWord::Kind;
  static constexpr auto kMonths = std::to_array<std::string_view>(
      {"january", "february", "march", "april", "may", "june", "july", "august", "september",
       "october", "november", "december"});
  static constexpr auto kWeekdays = std::to_array<std::string_view>(
      {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
  const std::string lower = AsciiLower(text);
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, lower);
  };
  const auto spells = [&](std::string_view name) { return is({name, name.substr(0, 3)}); };

  if (const auto month = std::ranges::find_if(kMonths, spells); month != kMonths.end()) {
    return {kMonth, text, month - kMonths.begin() + 1};
  }
  if (is({"sept"})) return {kMonth, text, 9};
  if (std::ranges::any_of(kWeekdays, spells)) return {kWeekday, text};
  if (is({"a", "am"})) return {kHalfOfDay, text, 0};
  if (is({"p", "pm"})) return {kHalfOfDay, text, 12};
  if (is({"h", "hour", "hours"})) return {kUnit, text, 3600};
  // A lone `m` is also the end of `a.m.`.
  if (is({"m", "minute", "minutes"})) return {kUnit, text, 60, 0, lower == "m"};
  if (is({"s", "second", "seconds"})) return {kUnit, text, 1};
  return {kOther, text, 0, 0, is({"st", "nd", "rd", "th", "of", "on", "at", "and", "ad", "t"})};
}

/// A number has no fraction when it is a link of a dotted chain, such as `1.2.2016`.
TimeWord NumberTimeWord(std::string_view text, bool is_in_chain) {
  TimeWord word{TimeWord::Kind::kInteger};
  std::size_t end = 0;
  for (; end < text.size() && IsDigit(text[end]); ++end) {
    word.value = std::min((word.value * 10) + (text[end] - '0'), kLargestTimeNumber);
  }
  TextCursor rest(text.substr(end));
  if (!is_in_chain && (rest.Take('.') || (end > 1 && rest.Take(','))) && rest.AtDigit()) {
    const std::int64_t millionths = rest.TakeFractionAsMicros();
    if (!rest.Rest().starts_with('.')) {
      word.kind = TimeWord::Kind::kDecimal;
      word.millionths = millionths;
      end = text.size() - rest.Rest().size();
    }
  }
  word.text = text.substr(0, end);
  return word;
}

}  // namespace

int TimeWord::Digits(std::size_t from, std::size_t count) const {
  const int digits = static_cast<int>(count);
  return TextCursor(text.substr(from)).TakeNumber(digits, digits).value_or(-1);
}

std::vector<TimeWord> SplitTimeWords(std::string_view text) {
  std::vector<TimeWord> words;
  bool is_in_chain = false;
  bool follows_run = false;
  while (!text.empty()) {
    const std::size_t blank = BlankLength(text);
    const bool is_run = IsDigit(text[0]) || IsAsciiLetter(text[0]);
    if (IsDigit(text[0])) {
      words.push_back(NumberTimeWord(text, is_in_chain));
    } else if (is_run) {
      words.push_back(NamedTimeWord({text.begin(), std::ranges::find_if_not(text, IsAsciiLetter)}));
    } else {
      const std::string_view mark = blank > 0 ? " " : text.substr(0, 1);
      words.push_back(
          {TimeWord::Kind::kOther, mark, 0, 0, std::string_view(" .,;-/'").contains(mark)});
    }
    is_in_chain = text[0] == '.' && (follows_run || is_in_chain);
    follows_run = is_run;
    text.remove_prefix(std::max(blank, words.back().text.size()));
  }
  return words;
}

bool LooseDate::Add(std::int64_t value, Role role) {
  if (value < 0 || parts_.size() == 3) return false;
  if (value > 100) role = Role::kYear;
  if (role != Role::kUnknown) {
    std::optional<std::size_t>& place = role == Role::kYear ? year_at_ : month_at_;
    if (place) return false;
    place = parts_.size();
  }
  parts_.push_back(value);
  return true;
}

bool LooseDate::Add(const TimeWord& word) {
  if (word.kind == TimeWord::Kind::kMonth) return Add(word.value, Role::kMonth);
  return word.kind == TimeWord::Kind::kInteger &&
         Add(word.value, word.text.size() > 2 ? Role::kYear : Role::kUnknown);
}

bool LooseDate::HasRoomForDay(std::int64_t day) const {
  const int year = year_at_ ? static_cast<int>(parts_[*year_at_] % 400) : 0;
  return day >= 1 &&
         day <= (month_at_ ? DaysInMonth(year, static_cast<int>(parts_[*month_at_])) : 31);
}

std::string_view LooseDate::Order() const {
  const auto is_past_days = [&](std::size_t part) { return parts_[part] > 31; };
  const auto day_or_year = [&](std::size_t part) { return is_past_days(part) || year_at_ == part; };
  if (size() == 0) return "";
  if (size() == 1) {
    if (month_at_) return "m";
    return day_or_year(0) ? "y" : "d";
  }
  if (size() == 2) {
    if (month_at_ == 0) return day_or_year(1) ? "my" : "md";
    if (month_at_ == 1) return day_or_year(0) ? "ym" : "dm";
    if (is_past_days(0)) return "ym";
    return is_past_days(1) ? "my" : "md";
  }
  // Beside a named month, a part that says it is the year outranks one that is merely large.
  const auto is_year = [&](std::size_t part) {
    return year_at_ ? year_at_ == part : is_past_days(part);
  };
  if (month_at_ == 0) return is_year(1) ? "myd" : "mdy";
  if (month_at_ == 1) return is_year(0) ? "ymd" : "dmy";
  if (month_at_ == 2) return is_year(1) ? "dym" : "ydm";
  if (day_or_year(0)) return "ymd";
  return parts_[0] > 12 ? "dmy" : "mdy";
}

LooseDate::Fields LooseDate::Resolve() const {
  const auto part = [&, order = Order()](char role) -> std::optional<std::int64_t> {
    if (!order.contains(role)) return std::nullopt;
    return parts_[order.find(role)];
  };
  return {year_at_ ? part('y') : part('y').transform(WithCentury), part('m'), part('d')};
}

std::int64_t LooseDate::WithCentury(std::int64_t year) {
  if (year >= 100) return year;
  return year + (year < 76 ? 2000 : 1900);
}

}  // namespace fireline
