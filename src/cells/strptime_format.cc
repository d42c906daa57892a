#include "cells/strptime_format.h"

#include <utf8proc.h>

#include <algorithm>

#include "cells/python_regex.h"
#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"
#include "core/text_cursor.h"
#include "core/utf8.h"

namespace fireline {
namespace {

/// Two digits are tried before one, which decides how `%m%d` splits `111`.
std::string_view ShapeOfDirective(char letter) {
  switch (letter) {
    case 'Y':
    case 'G':
      return R"(\d{4})";
    case 'y':
      return R"(\d\d)";
    case 'm':
    case 'I':
      return "1[0-2]|0?[1-9]";
    case 'd':
      return R"(3[01]|[12]\d|[0 ]?[1-9])";
    case 'j':
      return R"(36[0-6]|3[0-5]\d|[12]\d\d|0?[1-9]\d|0{0,2}[1-9])";
    case 'H':
      return R"(2[0-3]|[01]?\d)";
    case 'M':
      return R"([0-5]?\d)";
    case 'S':
      return R"(6[01]|[0-5]?\d)";
    case 'f':
      return R"(\d{1,6})";
    case 'U':
    case 'W':
      return R"(5[0-3]|[0-4]?\d)";
    case 'V':
      return R"(5[0-3]|0[1-9]|[1-4]?\d)";
    case 'w':
      return "[0-6]";
    case 'u':
      return "[1-7]";
    case 'a':
      return StrptimeFormat::kShortWeekdays;
    case 'A':
      return "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
    case 'b':
      return StrptimeFormat::kShortMonths;
    case 'B':
      return "january|february|march|april|may|june|july|august|september|october|november|"
             "december";
    case 'p':
      return "[ap]m";
    case 'z':
      return R"([+-]\d\d:?[0-5]\d(?::?[0-5]\d(?:\.\d{1,6})?)?|(?-i:Z))";
    case 'Z':
      return "utc|gmt";
    default:
      return "";
  }
}

bool IsPythonBlank(char32_t c) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  return (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= 0x1F) || c == 0x85 ||
         (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

/// The pattern's `(?i)` knows only ASCII.
std::string InEitherCase(char32_t c) {
  const auto code = static_cast<utf8proc_int32_t>(c);
  if (c < 0x80) return QuoteRegex(std::string(1, static_cast<char>(c)));
  return fmt::format(R"([\x{{{:X}}}\x{{{:X}}}\x{{{:X}}}])", code, utf8proc_tolower(code),
                     utf8proc_toupper(code));
}

/// Under a day, and with colons throughout or not at all.
bool IsRealOffset(std::string_view offset) {
  if (offset == "Z") return true;
  const bool has_seconds = offset.size() > 6;
  return offset.substr(1, 2) < "24" && (!has_seconds || std::ranges::count(offset, ':') != 1);
}

}  // namespace

Result<StrptimeFormat> StrptimeFormat::Compile(std::string_view format) {
  const auto unusable = [&](std::string_view why) {
    return EvaluationError("strptime cannot use the format {}: {}", Quoted(format), why);
  };
  StrptimeFormat compiled;
  if (const Status read = compiled.Append(format); !read) return unusable(read.error().message);
  const auto has = [&](std::string_view letters) { return compiled.GroupOf(letters) > 0; };
  if (has("GV") && (!has("G") || !has("V") || !has(kWeekdayDirectives) || has("j"))) {
    return unusable("%G and %V need each other and a weekday, and do not go with %j");
  }
  // Python takes the first match, and only then asks whether any text is left.
  compiled.pattern_ = fmt::format(R"((?i)\A(?>{})\z)", compiled.pattern_);
  compiled.regex_ = FIRELINE_TRY(Regex::Compile(compiled.pattern_));
  return compiled;
}

Status StrptimeFormat::Append(std::string_view format) {
  bool follows_blank = false;
  while (!format.empty()) {
    const char32_t c = TakeCodePoint(format);
    if (c == '%') {
      if (format.empty()) return EvaluationError("it ends in a lone %");
      const std::string_view directive = format.substr(0, NextCharacter(format, 0));
      format.remove_prefix(directive.size());
      FIRELINE_TRY(AppendDirective(directive));
    } else if (!IsPythonBlank(c)) {
      pattern_ += InEitherCase(c);
    } else if (!follows_blank) {
      pattern_ += fmt::format("{}+", kPythonBlank);
    }
    follows_blank = IsPythonBlank(c);
  }
  return {};
}

Status StrptimeFormat::AppendDirective(std::string_view directive) {
  const char letter = directive[0];
  if (letter == 'c') return Append("%a %b %d %X %Y");
  if (letter == 'x') return Append("%m/%d/%y");
  if (letter == 'X') return Append("%H:%M:%S");
  if (letter == '%') {
    pattern_ += '%';
    return {};
  }
  const std::string_view shape = ShapeOfDirective(letter);
  if (shape.empty()) return EvaluationError("%{} is not a directive", Printable(directive));
  if (used_.contains(letter)) return EvaluationError("it has %{} twice", letter);
  used_ += letter;
  const bool is_always_real = std::string_view("HIMfpZ").contains(letter);
  if (!is_always_real) captured_ += letter;
  pattern_ += fmt::format("({}{})", is_always_real ? "?:" : "", shape);
  return {};
}

std::size_t StrptimeFormat::GroupOf(std::string_view directives) const {
  const std::size_t found = captured_.find_last_of(directives);
  return found == std::string::npos ? 0 : found + 1;
}

bool StrptimeFormat::CountsWeeks() const {
  return GroupOf("j") == 0 && GroupOf("UWV") > 0 && GroupOf(kWeekdayDirectives) > 0;
}

/// Months count from 1, and weekdays from 0 for Monday.
std::optional<int> StrptimeFormat::Field(const Regex::Match& match,
                                         std::string_view directives) const {
  const std::size_t group = GroupOf(directives);
  if (group == 0) return std::nullopt;
  const char letter = captured_[group - 1];
  const std::string_view text = TrimBlanks(match.Group(group));
  const auto place_in = [&](std::string_view names) {
    return static_cast<int>(names.find(AsciiLower(text.substr(0, 3))) / 4);
  };
  if (letter == 'b' || letter == 'B') return place_in(kShortMonths) + 1;
  if (letter == 'a' || letter == 'A') return place_in(kShortWeekdays);
  const int number = TextCursor(text).TakeNumber(1, 4).value_or(0);
  if (letter == 'y') return number + (number < 69 ? 2000 : 1900);
  return letter == 'w' || letter == 'u' ? (number + 6) % 7 : number;
}

/// A day of the year or a week outranks the month and its day, and may run into another year.
std::optional<std::int64_t> StrptimeFormat::Day(const Regex::Match& match, int year) const {
  const bool is_iso = CountsWeeks() && GroupOf("UW") == 0;
  if (is_iso) year = *Field(match, "G");
  if (year == 0) return std::nullopt;
  if (const std::optional<int> day = Field(match, "j")) return *ToDays({year, 1, 1}) + *day - 1;
  if (!CountsWeeks()) {
    return ToDays(
        {year, Field(match, kMonthDirectives).value_or(1), Field(match, "d").value_or(1)});
  }
  const std::int64_t new_year = *ToDays({year, 1, 1});
  const int weekday = *Field(match, kWeekdayDirectives);
  if (is_iso) {
    const std::int64_t first_monday = new_year + 3 - Weekday(new_year + 3);
    return first_monday + (7 * (*Field(match, "V") - 1)) + weekday;
  }
  const int shift = GroupOf("UW") == GroupOf("U") ? 1 : 0;  // %U starts its weeks on Sunday.
  const int week = *Field(match, "UW");
  const std::int64_t lead = Weekday(new_year + shift);
  const std::int64_t start = week == 0 ? -lead : ((7 - lead) % 7) + (7 * (week - 1));
  return new_year + start + ((weekday + shift) % 7);
}

Result<bool> StrptimeFormat::Fits(std::string_view text) const {
  const std::optional<Regex::Match> match = FIRELINE_TRY(regex_.Find(text));
  if (!match || Field(*match, "S") > 59) return false;
  if (GroupOf("z") > 0 && !IsRealOffset(match->Group(GroupOf("z")))) return false;

  // Without a year Python reckons February 29 in 1904, and then moves the result to 1900.
  const std::optional<int> year = Field(*match, "yY");
  const bool borrows_leap_year =
      !year && Field(*match, kMonthDirectives) == 2 && Field(*match, "d") == 29;
  const std::optional<std::int64_t> day =
      Day(*match, year.value_or(borrows_leap_year ? 1904 : 1900));
  if (!day) return false;
  const CivilDate date = ToCivil(*day);
  if (borrows_leap_year && date.month == 2 && date.day == 29) return false;
  return date.year >= 1 && date.year <= 9999;
}

}  // namespace fireline
