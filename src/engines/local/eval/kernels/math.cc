#include <cmath>
#include <numbers>

#include "engines/local/eval/kernels/per_row.h"

namespace fireline {
namespace {

/// Spark's logarithms are null outside their domain, though NaN stays NaN.
std::optional<double> NullIfAtMost(double argument, double limit, double logarithm) {
  if (argument <= limit) return std::nullopt;
  return logarithm;
}

std::optional<double> LogToBase(double base, double x) {
  return base <= 0 ? std::nullopt : NullIfAtMost(x, 0, std::log(x) / std::log(base));
}

/// Unlike C, Java has no answer for 1 to the power of NaN or infinity.
double JavaPow(double base, double exponent) {
  return std::abs(base) == 1 && !std::isfinite(exponent) ? std::nan("") : std::pow(base, exponent);
}

/// False for null.
Result<Column> IsNan(const KernelInput& input) {
  Column result = Column::Allocate(input.type, input.rows);
  const std::span<std::uint8_t> out = result.MutableValues<std::uint8_t>();
  const std::span<const double> values = input[0].Values<double>();
  for (std::size_t row = 0; row < out.size(); ++row) out[row] = std::isnan(values[row]);
  if (const std::uint8_t* valid = input[0].valid.get()) {
    for (std::size_t row = 0; row < out.size(); ++row) out[row] &= valid[row];
  }
  return result;
}

}  // namespace

void AddMathKernels(KernelTable& table) {
  const auto add = [&](std::string_view name, double (*function)(double)) {
    table.Add(name, PerRow(function));
  };
  add("acos", [](double x) { return std::acos(x); });
  add("asin", [](double x) { return std::asin(x); });
  add("atan", [](double x) { return std::atan(x); });
  // The C library's cube root of a double is inexact even for 27.
  add("cbrt", [](double x) { return static_cast<double>(std::cbrt(static_cast<long double>(x))); });
  add("cos", [](double x) { return std::cos(x); });
  add("cosh", [](double x) { return std::cosh(x); });
  add("degrees", [](double x) { return x * (180 / std::numbers::pi); });
  add("exp", [](double x) { return std::exp(x); });
  add("expm1", [](double x) { return std::expm1(x); });
  add("radians", [](double x) { return x * (std::numbers::pi / 180); });
  add("rint", [](double x) { return std::rint(x); });
  add("signum", [](double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); });
  add("sin", [](double x) { return std::sin(x); });
  add("sinh", [](double x) { return std::sinh(x); });
  add("sqrt", [](double x) { return std::sqrt(x); });
  add("tan", [](double x) { return std::tan(x); });
  add("tanh", [](double x) { return std::tanh(x); });

  table.Add("ln", PerRow([](double x) { return NullIfAtMost(x, 0, std::log(x)); }));
  table.Add("log", PerRow(LogToBase));
  table.Add("log10", PerRow([](double x) { return NullIfAtMost(x, 0, std::log10(x)); }));
  table.Add("log1p", PerRow([](double x) { return NullIfAtMost(x, -1, std::log1p(x)); }));
  table.Add("log2",
            PerRow([](double x) { return NullIfAtMost(x, 0, std::log(x) / std::numbers::ln2); }));
  table.Add("atan2", PerRow([](double y, double x) { return std::atan2(y + 0.0, x + 0.0); }));
  table.Add("hypot", PerRow([](double x, double y) { return std::hypot(x, y); }));
  table.Add("pow", PerRow(JavaPow));
  table.Add("isnan", IsNan);
}

}  // namespace fireline
