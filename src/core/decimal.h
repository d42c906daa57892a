#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fireline/value.h"

namespace fireline {

inline constexpr int kMaxDecimalPrecision = 38;

/// For exponents from 0 to 38.
Int128 PowerOfTen(int exponent);

/// How many digits a number has; zero has one.
int CountDigits(Int128 value);

/// Changes a decimal's scale, rounding half away from zero. No value past 38 digits.
std::optional<Int128> Rescale(Int128 unscaled, int from_scale, int to_scale);

/// Reads `[+-]digits[.digits][e[+-]digits]` at the given scale, rounding half away from zero.
/// No value for other text, or past 38 digits.
std::optional<Int128> ParseDecimal(std::string_view text, int scale);

/// Reads a number as Spark reads a literal: int or bigint if it is whole and fits, double if it
/// has an exponent or over 38 digits, and otherwise the narrowest decimal that holds it.
std::optional<Value> ParseNumber(std::string_view text);

std::string FormatDecimal(Int128 unscaled, int scale);

/// The nearest double.
double DecimalToDouble(Int128 unscaled, int scale);

}  // namespace fireline
