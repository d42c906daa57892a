#include "core/decimal.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "core/text.h"

namespace fireline {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<Int128, kMaxDecimalPrecision + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

unsigned __int128 Magnitude(Int128 value) {
  const auto bits = static_cast<unsigned __int128>(value);
  return value < 0 ? -bits : bits;
}

/// The parts of `[+-]digits[.digits][e[+-]digits]`.
struct NumberText {
  bool negative = false;
  std::string_view whole;
  std::optional<std::string_view> fraction;
  std::optional<int> exponent;
};

bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<NumberText> SplitNumber(std::string_view text) {
  NumberText number;
  number.negative = TakeSign(text);
  number.whole = TakeDigits(text);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    number.fraction = TakeDigits(text);
  }
  if (number.whole.empty() && number.fraction.value_or("").empty()) return std::nullopt;
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool negative = TakeSign(text);
    const std::string_view digits = TakeDigits(text);
    if (digits.empty()) return std::nullopt;
    int exponent = 0;
    for (const char digit : digits) exponent = std::min((exponent * 10) + (digit - '0'), 1'000'000);
    number.exponent = negative ? -exponent : exponent;
  }
  if (!text.empty()) return std::nullopt;
  return number;
}

std::optional<Int128> UnscaledAt(const NumberText& number, int scale) {
  const std::string_view fraction = number.fraction.value_or("");
  const std::int64_t whole_digits = std::ssize(number.whole);
  const std::int64_t all_digits = whole_digits + std::ssize(fraction);
  const auto digit = [&](std::int64_t i) {
    if (i < 0 || i >= all_digits) return 0;
    return (i < whole_digits ? number.whole[i] : fraction[i - whole_digits]) - '0';
  };
  const std::int64_t kept = whole_digits + number.exponent.value_or(0) + scale;
  Int128 value = 0;
  for (std::int64_t i = 0; i < kept && (i < all_digits || value != 0); ++i) {
    if (value >= kPowersOfTen[kMaxDecimalPrecision - 1]) return std::nullopt;
    value = (value * 10) + digit(i);
  }
  if (digit(kept) >= 5) ++value;
  if (value >= kPowersOfTen.back()) return std::nullopt;
  return number.negative ? -value : value;
}

}  // namespace

Int128 PowerOfTen(int exponent) { return kPowersOfTen.at(exponent); }

int CountDigits(Int128 value) {
  const unsigned __int128 size = Magnitude(value);
  int digits = 1;
  while (digits <= kMaxDecimalPrecision && size >= Magnitude(kPowersOfTen[digits])) ++digits;
  return digits;
}

std::optional<Int128> Rescale(Int128 unscaled, int from_scale, int to_scale) {
  const int shift = std::abs(to_scale - from_scale);
  if (unscaled == 0 || from_scale - to_scale > kMaxDecimalPrecision) return 0;
  if (shift > kMaxDecimalPrecision) return std::nullopt;
  const Int128 factor = kPowersOfTen[shift];
  Int128 result = 0;
  if (to_scale >= from_scale) {
    if (__builtin_mul_overflow(unscaled, factor, &result)) return std::nullopt;
  } else {
    result = unscaled / factor;
    if (Magnitude(unscaled % factor) >= Magnitude(factor / 2)) result += unscaled < 0 ? -1 : 1;
  }
  if (Magnitude(result) >= Magnitude(kPowersOfTen.back())) return std::nullopt;
  return result;
}

std::optional<Int128> ParseDecimal(std::string_view text, int scale) {
  const std::optional<NumberText> number = SplitNumber(text);
  return number ? UnscaledAt(*number, scale) : std::nullopt;
}

std::optional<Value> ParseNumber(std::string_view text) {
  const std::optional<NumberText> number = SplitNumber(text);
  if (!number) return std::nullopt;
  const std::size_t fraction_digits = number->fraction.value_or("").size();
  if (!number->exponent && fraction_digits <= kMaxDecimalPrecision) {
    const int scale = static_cast<int>(fraction_digits);
    if (const std::optional<Int128> unscaled = UnscaledAt(*number, scale)) {
      const auto narrow = static_cast<std::int64_t>(*unscaled);
      if (!number->fraction && narrow == *unscaled) {
        return Value::Integer(narrow,
                              std::in_range<std::int32_t>(narrow) ? TypeId::kInt : TypeId::kBigint);
      }
      return Value::Decimal(*unscaled,
                            Type::Decimal(std::max(CountDigits(*unscaled), scale), scale));
    }
  }
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc{}) return std::nullopt;
  return Value::Double(value);
}

std::string FormatDecimal(Int128 unscaled, int scale) {
  std::string digits = fmt::format("{:0{}}", Magnitude(unscaled), scale + 1);
  if (scale > 0) digits.insert(digits.size() - scale, ".");
  return unscaled < 0 ? '-' + digits : digits;
}

double DecimalToDouble(Int128 unscaled, int scale) {
  // Both operands are exact as doubles, so the division rounds once.
  if (Magnitude(unscaled) <= (std::uint64_t{1} << 53) && scale <= 22) {
    return static_cast<double>(static_cast<std::int64_t>(unscaled)) /
           static_cast<double>(kPowersOfTen[scale]);
  }
  const std::string text = FormatDecimal(unscaled, scale);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace fireline
