#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/decimal.h"
#include "core/text.h"
#include "engines/local/eval/kernels/numbers.h"
#include "engines/local/eval/kernels/per_row.h"

namespace fireline {
namespace {

enum class Rounding { kHalfUp, kHalfEven, kFloor, kCeiling };

/// Divides by a power of ten.
Int128 DropDigits(Int128 value, int digits, Rounding rounding) {
  if (digits <= 0) return value;
  const bool drops_all = digits > kMaxDecimalPrecision;
  const Int128 kept = drops_all ? 0 : value / PowerOfTen(digits);
  const Int128 dropped = drops_all ? value : value % PowerOfTen(digits);
  if (rounding == Rounding::kFloor) return dropped < 0 ? kept - 1 : kept;
  if (rounding == Rounding::kCeiling) return dropped > 0 ? kept + 1 : kept;
  if (drops_all) return 0;
  const Int128 past_half = (dropped < 0 ? -dropped : dropped) - (PowerOfTen(digits) / 2);
  const bool away =
      past_half > 0 || (past_half == 0 && (rounding == Rounding::kHalfUp || kept % 2 != 0));
  return away ? kept + (value < 0 ? -1 : 1) : kept;
}

/// The result has `places` as its scale, if that is between 0 and `scale`.
std::optional<Int128> RoundDecimal(Int128 unscaled, int scale, int places, Rounding rounding) {
  const Int128 kept = DropDigits(unscaled, scale - places, rounding);
  return places >= 0 ? kept : Rescale(kept, 0, -places);
}

/// Spark rounds the shortest digits that spell a double, so 2.675 rounds up to 2.68 although
/// the double is slightly less.
double RoundDouble(double value, int places, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  if (places == 0)
    return (rounding == Rounding::kHalfUp ? std::round(value) : std::rint(value)) + 0.0;

  std::array<char, 48> text{};
  char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  char* mark = std::find(text.begin(), end, 'e');
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  const int fraction_digits = static_cast<int>(std::count_if(text.begin(), mark, IsDigit)) - 1;
  const int excess = fraction_digits - exponent - places;
  if (excess <= 0) return value + 0.0;

  const Int128 digits = *ParseDecimal({text.begin(), mark}, fraction_digits);
  end = fmt::format_to(text.begin(), "{}e{}", DropDigits(digits, excess, rounding), -places);
  double rounded = std::copysign(HUGE_VAL, value);  // What remains if it is out of range.
  std::from_chars(text.begin(), end, rounded);
  return rounded;
}

Kernel RoundingKernel(const CallSite& site, Rounding rounding) {
  const Type& from = site.args[0].type;
  const int places = site.args.size() == 1 ? 0 : site.args[1].constant->Values<std::int64_t>()[0];
  if (from.id() == TypeId::kDecimal) {
    return PerRow([=, scale = from.scale(), precision = site.type.precision()](Int128 value) {
      return WithinPrecision(RoundDecimal(value, scale, places, rounding), precision);
    });
  }
  if (from.IsIntegral()) {
    return PerRow([=, width = IntegerWidth(from)](std::int64_t value) {
      return width.Wrap(RoundDecimal(value, 0, places, rounding).value_or(0));
    });
  }
  if (site.type.IsIntegral()) {
    return PerRow([=](double value) {
      return SaturateToLong(rounding == Rounding::kFloor ? std::floor(value) : std::ceil(value));
    });
  }
  return PerRow([=, type = from.id()](double value) {
    return NarrowTo(type, RoundDouble(value, places, rounding));
  });
}

}  // namespace

void AddRoundingKernels(KernelTable& table) {
  const auto add = [&](std::string_view name, Rounding rounding) {
    table.AddFactory(name, [rounding](CallSite& site) { return RoundingKernel(site, rounding); });
  };
  add("round", Rounding::kHalfUp);
  add("bround", Rounding::kHalfEven);
  add("floor", Rounding::kFloor);
  add("ceil", Rounding::kCeiling);
}

}  // namespace fireline
