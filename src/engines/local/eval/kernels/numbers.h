#pragma once

#include <cstdint>
#include <optional>

#include "fireline/value.h"

namespace fireline {

/// The values of a type that is stored in 64 bits but may be narrower.
class IntegerWidth {
 public:
  explicit IntegerWidth(const Type& type);

  [[nodiscard]] int Bits() const { return 64 - spare_bits_; }
  /// Keeps the low bits, as Java's narrowing does.
  [[nodiscard]] std::int64_t Wrap(Int128 value) const {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << spare_bits_) >>
           spare_bits_;
  }
  /// No value if it does not fit.
  [[nodiscard]] std::optional<std::int64_t> Fit(Int128 value) const {
    if (Wrap(value) != value) return std::nullopt;
    return static_cast<std::int64_t>(value);
  }

 private:
  int spare_bits_;
};

/// Java's conversion: toward zero, clamped to the range, and 0 for NaN.
std::int64_t SaturateToLong(double value);

/// Rounds to a float if that is the type.
inline double NarrowTo(TypeId type, double value) {
  return type == TypeId::kFloat ? static_cast<float>(value) : value;
}

/// No value if the decimal has none, or more digits than `precision`.
std::optional<Int128> WithinPrecision(std::optional<Int128> unscaled, int precision);

enum class DecimalOperation {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kQuotient,
  kRemainder,
  kPositiveModulo
};

/// Exact arithmetic on decimals of given types, rounded once, half away from zero. No value on
/// overflow or division by zero.
struct DecimalArithmetic {
  DecimalOperation operation;
  int left_scale;
  int right_scale;
  int precision;  ///< Of the result.
  int scale;      ///< Of the result.

  std::optional<Int128> operator()(Int128 left, Int128 right) const;
};

}  // namespace fireline
