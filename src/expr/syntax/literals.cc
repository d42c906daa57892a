#include "expr/syntax/literals.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/error.h"
#include "core/from_chars.h"
#include "core/text.h"

namespace fireline {
namespace {

template <class Number>
std::optional<Value> SuffixedNumber(std::string_view text, TypeId type) {
  const std::optional<Number> number = NumberFromChars<Number>(text);
  if (!number) return std::nullopt;
  if constexpr (std::is_integral_v<Number>) {
    return Value::Integer(*number, type);
  } else {
    return Value::Double(*number, type);
  }
}

std::optional<Value> SuffixedDecimal(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  std::int16_t exponent = 0;
  if (digits.size() < text.size()) {
    std::string_view power = text.substr(digits.size() + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    if (std::from_chars(power.data(), power.data() + power.size(), exponent).ec != std::errc()) {
      return std::nullopt;
    }
  }
  const auto fraction = digits.contains('.') ? std::ssize(digits) - digits.find('.') - 1 : 0;
  const auto scale = std::max<std::int64_t>(static_cast<std::int64_t>(fraction) - exponent, 0);
  if (scale > kMaxDecimalPrecision) return std::nullopt;
  const std::optional<Int128> unscaled = ParseDecimal(text, scale);
  if (!unscaled) return std::nullopt;
  return Value::Decimal(*unscaled,
                        Type::Decimal(std::max<int>(CountDigits(*unscaled), scale), scale));
}

std::optional<Value> NumberOfSuffix(std::string_view text, std::string_view suffix) {
  if (suffix == "y") return SuffixedNumber<std::int8_t>(text, TypeId::kTinyint);
  if (suffix == "s") return SuffixedNumber<std::int16_t>(text, TypeId::kSmallint);
  if (suffix == "l") return SuffixedNumber<std::int64_t>(text, TypeId::kBigint);
  if (suffix == "f") return SuffixedNumber<float>(text, TypeId::kFloat);
  if (suffix == "d" || (suffix.empty() && text.contains('e'))) {
    return SuffixedNumber<double>(text, TypeId::kDouble);
  }
  if (suffix.empty() && !text.contains('.')) {
    if (auto narrow = SuffixedNumber<std::int32_t>(text, TypeId::kInt)) return narrow;
    if (auto wide = SuffixedNumber<std::int64_t>(text, TypeId::kBigint)) return wide;
  }
  return SuffixedDecimal(text);
}

Result<Value> BinaryLiteral(std::string_view text) {
  const std::string digits = std::string(text.size() % 2, '0').append(text);
  std::string bytes;
  for (const char* pair = digits.data(); pair != digits.data() + digits.size(); pair += 2) {
    std::uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      return EvaluationError("{} is not hexadecimal", Quoted(text));
    }
    bytes += static_cast<char>(byte);
  }
  return Value::String(std::move(bytes), TypeId::kBinary);
}

}  // namespace

Result<Value> NumberLiteral(std::string_view text) {
  const std::string lower = AsciiLower(text);
  const std::string_view spelling = lower;
  const std::size_t suffix = spelling.find_last_of("0123456789.") + 1;
  std::optional<Value> number = NumberOfSuffix(spelling.substr(0, suffix), spelling.substr(suffix));
  if (!number) return EvaluationError("the number {} does not fit its type", Quoted(text));
  return *std::move(number);
}

bool IsLiteralPrefix(std::string_view lower_word) {
  return lower_word == "x" || lower_word == "date" || lower_word == "timestamp" ||
         lower_word == "timestamp_ltz" || lower_word == "timestamp_ntz";
}

Result<Value> PrefixedLiteral(std::string_view lower_word, std::string_view text) {
  if (lower_word == "x") return BinaryLiteral(text);
  const bool is_date = lower_word == "date";
  const std::optional<std::int64_t> time = is_date ? ParseDate(text) : ParseTimestamp(text);
  if (!time) return EvaluationError("{} is not a valid {}", Quoted(text), lower_word);
  return Value::Integer(*time, is_date ? TypeId::kDate : TypeId::kTimestamp);
}

}  // namespace fireline
