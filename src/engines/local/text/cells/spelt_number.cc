#include "engines/local/text/cells/spelt_number.h"

#include <array>

namespace fireline::text {
namespace {

bool TakePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Moves the digits at the start of `text` to `plain`, and counts them.
std::size_t MoveDigits(std::string_view& text, std::string& plain) {
  std::size_t count = 0;
  while (count < text.size() && IsDigit(text[count])) ++count;
  plain += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

std::string_view GroupMarkAt(std::string_view text, char decimal, std::optional<char> thousands) {
  static constexpr std::array<std::string_view, 7> kMarks = {".",      ",",      " ",     "'",
                                                             "\u00a0", "\u202f", "\u2019"};
  if (text.empty() || text.front() == decimal) return {};
  if (text.front() == thousands) return text.substr(0, 1);
  for (const std::string_view mark : kMarks) {
    if (text.starts_with(mark)) return mark;
  }
  return {};
}

}  // namespace

std::optional<SpeltNumber> ScanSpeltNumber(std::string_view text, char decimal,
                                           std::optional<char> thousands) {
  SpeltNumber number;
  std::string& plain = number.plain;
  if (TakePrefix(text, "-") || TakePrefix(text, "\u2212")) {
    plain = "-";
  } else {
    TakePrefix(text, "+");
  }
  const bool is_nan = EqualsIgnoreCase(text, "nan");
  if (is_nan || EqualsIgnoreCase(text, "inf") || EqualsIgnoreCase(text, "infinity")) {
    return SpeltNumber{.plain = is_nan ? "NaN" : plain + "Infinity", .is_integer = false};
  }

  const bool starts_with_zero = text.starts_with('0');
  std::size_t digits = MoveDigits(text, plain);
  number.has_leading_zero = starts_with_zero && digits > 1;
  if (const std::string_view mark = GroupMarkAt(text, decimal, thousands); !mark.empty()) {
    if (digits == 0 || digits > 3 || starts_with_zero) return std::nullopt;
    number.group_mark = mark.front();
    while (TakePrefix(text, mark)) {
      if (MoveDigits(text, plain) != 3) return std::nullopt;
    }
  }
  if (TakePrefix(text, {&decimal, 1})) {
    number.is_integer = false;
    plain += '.';
    digits += MoveDigits(text, plain);
  }
  if (digits == 0) return std::nullopt;
  if (number.group_mark == ' ' && number.is_integer && thousands != ' ') return std::nullopt;

  if (number.group_mark == 0 && (TakePrefix(text, "e") || TakePrefix(text, "E"))) {
    number.is_integer = false;
    plain += 'e';
    if (!TakePrefix(text, "+") && TakePrefix(text, "-")) plain += '-';
    if (MoveDigits(text, plain) == 0) return std::nullopt;
  }
  if (!text.empty()) return std::nullopt;
  return number;
}

}  // namespace fireline::text
