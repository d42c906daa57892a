#include "engines/local/text/cells/cell_parser.h"

#include <algorithm>
#include <charconv>
#include <type_traits>
#include <utility>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/text.h"
#include "engines/local/text/cells/spelt_number.h"

namespace fireline::text {
namespace {

template <class T>
std::optional<T> FromChars(std::string_view text) {
  T value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

/// A fraction of zeros does no harm: tools that keep integers as doubles write 12.0.
std::optional<std::int64_t> PlainToInteger(std::string_view plain, TypeId type) {
  const std::size_t point = plain.find('.');
  if (point != plain.npos && plain.find_first_not_of('0', point + 1) != plain.npos) {
    return std::nullopt;
  }
  plain = plain.substr(0, point);
  if (type == TypeId::kTinyint) return FromChars<std::int8_t>(plain);
  if (type == TypeId::kSmallint) return FromChars<std::int16_t>(plain);
  if (type == TypeId::kInt) return FromChars<std::int32_t>(plain);
  return FromChars<std::int64_t>(plain);
}

std::optional<double> PlainToFloating(std::string_view plain, TypeId type) {
  if (type == TypeId::kFloat) return FromChars<float>(plain);
  return FromChars<double>(plain);
}

std::optional<Int128> PlainToDecimal(std::string_view plain, const Type& type) {
  const std::optional<Int128> unscaled = ParseDecimal(plain, type.scale());
  return unscaled && CountDigits(*unscaled) <= type.precision() ? unscaled : std::nullopt;
}

bool FitsType(std::string_view plain, const Type& type) {
  if (type.IsIntegral()) return PlainToInteger(plain, type.id()).has_value();
  if (type.IsFloating()) return PlainToFloating(plain, type.id()).has_value();
  return type.IsNumeric() && PlainToDecimal(plain, type);
}

/// Integers of over 38 digits are identifiers, which a double would confuse with each other.
bool FitsSomeType(const SpeltNumber& number) {
  if (!number.is_integer) return FromChars<double>(number.plain).has_value();
  return number.plain.size() <= kMaxDecimalPrecision || ParseDecimal(number.plain, 0);
}

/// These three dismiss most text by its ends and its size.
bool MayBeNumber(std::string_view text) {
  const char last = static_cast<char>(text.back() | 0x20);
  if (last == 'n' || last == 'f' || last == 'y') return text.size() <= sizeof("\u2212Infinity");
  // Digits, signs and marks come before the letters; a typographic minus begins with E2.
  return (text.front() <= '9' || text.front() == '\xe2') && text.back() <= '9';
}

bool MayBeTime(std::string_view text) {
  if (text.size() < sizeof("1/1/24") - 1 || text.size() > 48) return false;
  // A mark or a space follows the day, the year or the name of the month that it starts with.
  return IsDigit(text.front()) ? text[1] < '0' || text[2] < '0' || text[4] < '0'
                               : text.substr(0, sizeof("September")).contains(' ');
}

bool IsBooleanWord(std::string_view text) {
  return (text.back() | 0x20) == 'e' &&
         (EqualsIgnoreCase(text, "true") || EqualsIgnoreCase(text, "false"));
}

inline std::string_view TrimmedText(const Cell& cell) {
  const std::string_view text = cell.text();
  return !text.empty() && text.front() > ' ' && text.back() > ' ' ? text : TrimBlanks(text);
}

}  // namespace

CellParser::CellParser(const CellRules& rules, std::optional<Type> pinned)
    : rules_(rules), pinned_(std::move(pinned)) {}

Traits CellParser::Classify(const Cell& cell) const {
  const Cell::Kind kind = cell.kind();
  if (kind == Cell::kMissing) return 0;
  if (kind == Cell::kObject) return trait::kValue | trait::kObject;
  if (kind == Cell::kArray) return trait::kValue | trait::kArray;

  const std::string_view text = TrimmedText(cell);
  Traits traits = kind == Cell::kString ? trait::kValue | trait::kJsonString : trait::kValue;
  if (text.empty()) return kind == Cell::kQuoted ? trait::kQuotedNull : traits;
  if (rules_.IsNullWord(text)) return kind == Cell::kQuoted ? trait::kQuotedNull : trait::kNullWord;
  if (pinned_ && pinned_->id() == TypeId::kString) return traits;

  // JSON has numbers and booleans of its own, so a string is neither unless the user says so.
  if (kind != Cell::kString || pinned_) {
    if (IsBooleanWord(text)) return traits | trait::kBoolean;
    if (MayBeNumber(text)) traits |= NumberTraits(text);
  }
  if (const std::optional<SpeltTime> time = ScanTime(text)) traits |= TraitsOf(*time);
  return traits;
}

Traits CellParser::NumberTraits(std::string_view text) const {
  Traits traits = 0;
  const auto scan = [&](char decimal, Traits is_number, Traits is_fraction, Traits is_unfit) {
    std::optional<SpeltNumber> number = ScanSpeltNumber(text, decimal, rules_.read().thousands);
    if (!number || !FitsSomeType(*number)) return std::optional<SpeltNumber>();
    traits |= is_number;
    if (!number->is_integer) traits |= is_fraction;
    if (number->has_leading_zero) traits |= trait::kLeadingZero;
    if (number->is_integer &&
        std::ranges::count_if(number->plain, IsDigit) > trait::kDigitsOfDouble) {
      traits |= trait::kLongInteger;
    }
    if (number->is_integer && !FromChars<std::int64_t>(number->plain)) {
      traits |= trait::kBeyondBigint;
    }
    if (pinned_ && !FitsType(number->plain, *pinned_)) traits |= is_unfit;
    return number;
  };
  const auto point = scan('.', trait::kPointNumber, trait::kPointFraction, trait::kPointUnfit);
  const auto comma = scan(',', trait::kCommaNumber, trait::kCommaFraction, trait::kCommaUnfit);
  // 192.168.100.200 is a number with a decimal comma in mind, but it proves nothing.
  const bool is_only_dotted = comma && comma->is_integer && comma->group_mark == '.';
  if (is_only_dotted || (point && comma && point->plain != comma->plain)) {
    traits |= trait::kDoubtfulNumber;
  }
  return traits;
}

std::optional<SpeltTime> CellParser::ScanTime(std::string_view text) const {
  if (const std::optional<DatetimePattern>& pattern = rules_.date_pattern()) {
    if (const std::optional<std::int64_t> micros = pattern->Parse(text)) {
      return SpeltTime{.day_first = micros, .month_first = micros, .has_time = pattern->HasTime()};
    }
  }
  return MayBeTime(text) ? ScanSpeltTime(text) : std::nullopt;
}

template <class T>
std::optional<T> CellParser::Convert(const Cell& cell, Traits traits,
                                     const Reading& reading) const {
  const std::string_view text = TrimmedText(cell);
  if constexpr (std::is_same_v<T, std::uint8_t>) {
    if ((traits & trait::kBoolean) == 0) return std::nullopt;
    return text.size() == std::string_view("true").size();
  } else {
    if (reading.type.IsTemporal()) {
      if ((traits & (trait::kDayFirst | trait::kMonthFirst)) == 0) return std::nullopt;
      return ValueOf(*ScanTime(text), reading);
    }
    const bool comma = reading.decimal_comma;
    if ((traits & (comma ? trait::kCommaNumber : trait::kPointNumber)) == 0) return std::nullopt;
    const std::string plain =
        ScanSpeltNumber(text, comma ? ',' : '.', rules_.read().thousands)->plain;
    if constexpr (std::is_same_v<T, double>) {
      return PlainToFloating(plain, reading.type.id());
    } else if constexpr (std::is_same_v<T, Int128>) {
      return PlainToDecimal(plain, reading.type);
    } else {
      return PlainToInteger(plain, reading.type.id());
    }
  }
}

template std::optional<std::uint8_t> CellParser::Convert(const Cell&, Traits, const Reading&) const;
template std::optional<std::int64_t> CellParser::Convert(const Cell&, Traits, const Reading&) const;
template std::optional<double> CellParser::Convert(const Cell&, Traits, const Reading&) const;
template std::optional<Int128> CellParser::Convert(const Cell&, Traits, const Reading&) const;

Traits TraitsOf(const SpeltTime& time) {
  if (!time.day_first && !time.month_first) return trait::kShortYear;
  Traits traits = time.has_time ? trait::kTimeOfDay : 0;
  if (time.day_first) traits |= trait::kDayFirst;
  if (time.month_first) traits |= trait::kMonthFirst;
  if (time.is_dotted) traits |= trait::kDottedDate;
  if (time.day_first && time.month_first && time.day_first != time.month_first) {
    traits |= trait::kDoubtfulDate;
  }
  return traits;
}

std::optional<std::int64_t> ValueOf(const SpeltTime& time, const Reading& reading) {
  const std::optional<std::int64_t> micros = reading.day_first ? time.day_first : time.month_first;
  if (!micros || reading.type.id() == TypeId::kTimestamp) return micros;
  if (time.has_time) return std::nullopt;
  return FloorDivide(*micros, kMicrosPerDay);
}

}  // namespace fireline::text
