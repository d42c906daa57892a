#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/text.h"

namespace fireline::text {

/// A number of the commonest form, `[-]digits[.digits]` with a point or a comma.
struct ShortNumber {
  static constexpr int kMaxDigits = 18;

  std::int64_t digits = 0;  ///< All of them, without the sign and the mark.
  int whole_digits = 0;
  int fraction_digits = 0;
  char mark = 0;  ///< 0 for an integer.
  bool negative = false;
  bool starts_with_zero = false;
};

/// Inline, as it runs once for most cells of most files. `text` is not empty.
[[gnu::always_inline]] inline std::optional<ShortNumber> ScanShortNumber(std::string_view text) {
  const char* next = text.data();
  const char* const end = next + text.size();
  ShortNumber number{.negative = *next == '-'};
  next += number.negative ? 1 : 0;
  std::uint64_t digits = 0;  // Wraps only for a number that is then refused.
  const auto take_digits = [&] {
    const char* const start = next;
    for (; next != end && IsDigit(*next); ++next) digits = (digits * 10) + (*next - '0');
    return static_cast<int>(next - start);
  };

  number.whole_digits = take_digits();
  if (number.whole_digits == 0) return std::nullopt;
  number.starts_with_zero = next[-number.whole_digits] == '0';
  if (next != end) {
    number.mark = *next++;
    if (number.mark != '.' && number.mark != ',') return std::nullopt;
    number.fraction_digits = take_digits();
    if (number.fraction_digits == 0 || next != end) return std::nullopt;
  }
  if (number.whole_digits + number.fraction_digits > ShortNumber::kMaxDigits) return std::nullopt;
  number.digits = static_cast<std::int64_t>(digits);
  return number;
}

/// A number in any spelling that we know, written again in the standard one.
struct SpeltNumber {
  std::string plain;  ///< `-1234.5e3`, `NaN` or `-Infinity`.
  bool is_integer = true;
  bool has_leading_zero = false;
  char group_mark = 0;  ///< The first byte of what parts its thousands.
};

/// Reads `text` with the given decimal mark. Thousands may be parted by the other of point and
/// comma, an apostrophe, a no-break space or `thousands`. A plain space, which also parts phone
/// numbers, counts only in a number with a fraction.
std::optional<SpeltNumber> ScanSpeltNumber(std::string_view text, char decimal,
                                           std::optional<char> thousands);

}  // namespace fireline::text
