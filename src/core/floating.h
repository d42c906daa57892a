#pragma once

#include <cmath>
#include <compare>
#include <limits>
#include <string>

namespace fireline {

/// Spark's order: NaN is above every number and equal to itself, and -0.0 equals 0.0.
inline std::weak_ordering CompareDoubles(double left, double right) {
  if (left < right) return std::weak_ordering::less;
  if (left > right) return std::weak_ordering::greater;
  return std::isnan(left) <=> std::isnan(right);
}

/// One bit pattern for all the doubles that Spark takes for one key.
inline double Canonical(double value) {
  return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value + 0.0;
}

/// As Java prints them: the shortest digits that read back, as `0.5`, `100.0` or `1.0E-4`.
std::string FormatDouble(double value);
std::string FormatFloat(float value);

/// The double that has a float's digits: 0.1 for 0.1f, rather than 0.10000000149.
double WidenByDigits(float value);

}  // namespace fireline
