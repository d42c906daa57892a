#include "metrics/states/totals.h"

#include <cmath>

#include "core/decimal.h"

namespace fireline {
namespace {

void AddExact(SumState& state, Int128 value) {
  if (__builtin_add_overflow(state.exact, value, &state.exact)) state.wraps += value < 0 ? -1 : 1;
}

/// Knuth's two-sum, which finds the rounding error without a branch.
void AddCompensated(double& sum, double& compensation, double value) {
  const double next = sum + value;
  const double taken = next - sum;
  compensation += (sum - (next - taken)) + (value - taken);
  sum = next;
}

long double Unscaled(const SumState& state) {
  return static_cast<long double>(state.exact) +
         std::ldexp(static_cast<long double>(state.wraps), 128);
}

double FloatingTotal(const SumState& state) {
  // After an infinity the compensation is NaN, and must not spoil the sum.
  return std::isfinite(state.floating) ? state.floating + state.compensation : state.floating;
}

/// Rounds once wherever both operands are exact as doubles.
double Quotient(long double dividend, long double divisor) {
  const auto narrow_dividend = static_cast<double>(dividend);
  const auto narrow_divisor = static_cast<double>(divisor);
  if (narrow_dividend == dividend && narrow_divisor == divisor) {
    return narrow_dividend / narrow_divisor;
  }
  return static_cast<double>(dividend / divisor);
}

}  // namespace

void ExtremesState::Merge(const ExtremesState& other) {
  if (!other.min.is_null() && (min.is_null() || other.min < min)) min = other.min;
  if (other.max > max) max = other.max;
}

void SumState::Add(std::span<const std::int64_t> values) {
  Int128 sum = 0;
  for (const std::int64_t value : values) sum += value;
  AddExact(*this, sum);
  count += std::ssize(values);
}

void SumState::Add(std::span<const Int128> values) {
  for (const Int128 value : values) AddExact(*this, value);
  count += std::ssize(values);
}

void SumState::Add(std::span<const double> values) {
  double sum = floating;
  double error = compensation;
  for (const double value : values) AddCompensated(sum, error, value);
  floating = sum;
  compensation = error;
  count += std::ssize(values);
}

void SumState::Merge(const SumState& other) {
  count += other.count;
  wraps += other.wraps;
  AddExact(*this, other.exact);
  compensation += other.compensation;
  AddCompensated(floating, compensation, other.floating);
}

std::optional<Value> SumState::Total(const Type& type) const {
  if (count == 0) return std::nullopt;
  if (type.IsFloating()) return Value::Double(FloatingTotal(*this));
  if (wraps != 0 || CountDigits(exact) > kMaxDecimalPrecision) {
    return Value::Double(Quotient(Unscaled(*this), PowerOfTen(type.scale())));
  }
  if (type.IsIntegral() && exact == static_cast<std::int64_t>(exact)) {
    return Value::Integer(static_cast<std::int64_t>(exact));
  }
  return Value::Decimal(exact, Type::Decimal(kMaxDecimalPrecision, type.scale()));
}

std::optional<double> SumState::Mean(const Type& type) const {
  if (count == 0) return std::nullopt;
  if (type.IsFloating()) return FloatingTotal(*this) / static_cast<double>(count);
  return Quotient(Unscaled(*this), static_cast<long double>(count) * PowerOfTen(type.scale()));
}

}  // namespace fireline
