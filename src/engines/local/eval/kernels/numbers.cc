#include "engines/local/eval/kernels/numbers.h"

#include <algorithm>
#include <cmath>

#include <arrow/util/basic_decimal.h>

#include "core/decimal.h"

namespace fireline {
namespace {

using Int256 = arrow::BasicDecimal256;

int SpareBits(TypeId type) {
  switch (type) {
    case TypeId::kTinyint:
      return 56;
    case TypeId::kSmallint:
      return 48;
    case TypeId::kInt:
    case TypeId::kDate:
    case TypeId::kMonthInterval:
      return 32;
    default:
      return 0;
  }
}

Int256 ToInt256(Int128 value) {
  return Int256(arrow::BasicDecimal128(static_cast<std::int64_t>(value >> 64),
                                       static_cast<std::uint64_t>(value)));
}

std::optional<Int128> ToInt128(Int128 value) { return value; }

std::optional<Int128> ToInt128(const Int256& value) {
  const auto words = value.little_endian_array();
  const Int128 low = (static_cast<Int128>(static_cast<std::int64_t>(words[1])) << 64) | words[0];
  if (ToInt256(low) != value) return std::nullopt;
  return low;
}

Int128 ScaledUp(Int128 value, int digits) { return value * PowerOfTen(digits); }
Int256 ScaledUp(const Int256& value, int digits) { return value.IncreaseScaleBy(digits); }

template <class Wide>
Wide RemainderOf(const Wide& dividend, const Wide& divisor) {
  return dividend + -(dividend / divisor * divisor);
}

template <class Wide>
Wide RoundedQuotient(const Wide& dividend, const Wide& divisor) {
  const Wide zero{0};
  const Wide remainder = RemainderOf(dividend, divisor);
  const Wide twice = remainder + remainder;
  const Wide quotient = dividend / divisor;
  if ((twice < zero ? -twice : twice) < (divisor < zero ? -divisor : divisor)) return quotient;
  return quotient + Wide{(dividend < zero) == (divisor < zero) ? 1 : -1};
}

/// `Wide` must hold every intermediate value.
template <class Wide>
std::optional<Int128> Calculate(const DecimalArithmetic& rule, Wide left, Wide right) {
  using enum DecimalOperation;
  const auto rounded = [&](const Wide& exact, int scale) {
    if (scale == rule.scale) return ToInt128(exact);
    return ToInt128(RoundedQuotient(exact, ScaledUp(Wide{1}, scale - rule.scale)));
  };
  if (rule.operation == kMultiply) return rounded(left * right, rule.left_scale + rule.right_scale);
  if (rule.operation == kDivide) {
    const int shift = rule.scale - rule.left_scale + rule.right_scale;
    return ToInt128(RoundedQuotient(ScaledUp(left, shift), right));
  }
  const int scale = std::max(rule.left_scale, rule.right_scale);
  left = ScaledUp(left, scale - rule.left_scale);
  right = ScaledUp(right, scale - rule.right_scale);
  if (rule.operation == kAdd) return rounded(left + right, scale);
  if (rule.operation == kSubtract) return rounded(left + -right, scale);
  if (rule.operation == kQuotient) return ToInt128(left / right);
  const Wide remainder = RemainderOf(left, right);
  const bool lift = rule.operation == kPositiveModulo && remainder < Wide{0};
  return rounded(lift ? RemainderOf<Wide>(remainder + right, right) : remainder, scale);
}

}  // namespace

IntegerWidth::IntegerWidth(const Type& type) : spare_bits_(SpareBits(type.id())) {}

std::int64_t SaturateToLong(double value) {
  if (std::isnan(value)) return 0;
  if (value >= 0x1p63) return INT64_MAX;
  return value <= -0x1p63 ? INT64_MIN : static_cast<std::int64_t>(value);
}

std::optional<Int128> WithinPrecision(std::optional<Int128> unscaled, int precision) {
  const Int128 limit = PowerOfTen(precision);
  if (!unscaled || *unscaled >= limit || *unscaled <= -limit) return std::nullopt;
  return unscaled;
}

std::optional<Int128> DecimalArithmetic::operator()(Int128 left, Int128 right) const {
  using enum DecimalOperation;
  if (right == 0 && operation != kAdd && operation != kSubtract && operation != kMultiply) {
    return std::nullopt;
  }
  const int shift =
      operation == kDivide ? scale - left_scale + right_scale : std::max(left_scale, right_scale);
  const auto is_small = [](Int128 value) { return static_cast<std::int64_t>(value) == value; };
  if (is_small(left) && is_small(right) && shift <= 18) {
    return WithinPrecision(Calculate(*this, left, right), precision);
  }
  // A dividend too long for 256 bits would give a quotient too long for a decimal.
  if (left == 0 && operation == kDivide) return 0;
  if (operation == kDivide && CountDigits(left) + shift > Int256::kMaxPrecision)
    return std::nullopt;
  return WithinPrecision(Calculate(*this, ToInt256(left), ToInt256(right)), precision);
}

}  // namespace fireline
