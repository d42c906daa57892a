#include <cmath>
#include <functional>

#include "core/calendar.h"
#include "core/decimal.h"
#include "engines/local/eval/kernels/numbers.h"
#include "engines/local/eval/kernels/per_row.h"
#include "engines/local/eval/kernels/time_shift.h"

namespace fireline {
namespace {

using std::int64_t;

Kernel DecimalKernel(const CallSite& site, DecimalOperation operation) {
  return PerRow(DecimalArithmetic{operation, site.args[0].type.scale(), site.args[1].type.scale(),
                                  site.type.precision(), site.type.scale()});
}

/// An interval times or over a number, to the nearest month or microsecond.
Kernel ScaledIntervalKernel(const CallSite& site) {
  return PerRow([width = IntegerWidth(site.type), divides = site.name == "/"](
                    int64_t interval, double factor) -> std::optional<int64_t> {
    const auto exact = static_cast<long double>(interval);
    const long double scaled = std::round(divides ? exact / factor : exact * factor);
    if (!std::isfinite(scaled) || std::abs(scaled) >= 0x1p63L) return std::nullopt;
    return width.Fit(static_cast<int64_t>(scaled));
  });
}

Kernel TimeKernel(const CallSite& site) {
  if (site.args[1].type.IsFloating()) return ScaledIntervalKernel(site);
  const int sign = site.name == "-" ? -1 : 1;
  if (site.type.IsTemporal() && site.args[1].type.id() == TypeId::kMonthInterval) {
    return PerRow(
        [sign](int64_t time, int64_t months) { return ShiftByMonths(time, sign * months); });
  }
  const int64_t unit = site.args[0].type.id() == TypeId::kDate ? kMicrosPerDay : 1;
  return PerRow([=, width = IntegerWidth(site.type)](int64_t a, int64_t b) {
    return width.Fit((a + (Int128{b} * sign)) * unit);
  });
}

/// `+`, `-` and `*`, where integers wrap, and their `try_` forms, where they become null.
template <class Operator, DecimalOperation Operation>
Result<Kernel> RingKernel(CallSite& site) {
  if (!site.type.IsNumeric()) return TimeKernel(site);
  if (site.type.id() == TypeId::kDecimal) return DecimalKernel(site, Operation);
  if (site.type.IsFloating()) {
    return PerRow(
        [type = site.type.id()](double a, double b) { return NarrowTo(type, Operator{}(a, b)); });
  }
  const IntegerWidth width(site.type);
  if (site.name.starts_with("try_")) {
    return PerRow([width](int64_t a, int64_t b) { return width.Fit(Operator{}(Int128{a}, b)); });
  }
  return PerRow([width](int64_t a, int64_t b) { return width.Wrap(Operator{}(Int128{a}, b)); });
}

Result<Kernel> DivisionKernel(CallSite& site) {
  if (!site.type.IsNumeric()) return TimeKernel(site);
  if (site.type.id() == TypeId::kDecimal) return DecimalKernel(site, DecimalOperation::kDivide);
  return InlinedPerRow(
      [](double a, double b) { return b == 0 ? std::nullopt : std::optional(a / b); });
}

Result<Kernel> QuotientKernel(CallSite& site) {
  const IntegerWidth width(site.type);
  if (site.args[0].type.id() == TypeId::kDecimal) {
    const DecimalArithmetic divide{DecimalOperation::kQuotient, site.args[0].type.scale(),
                                   site.args[1].type.scale(), kMaxDecimalPrecision, 0};
    return PerRow([=](Int128 a, Int128 b) {
      return divide(a, b).transform([&](Int128 quotient) { return width.Wrap(quotient); });
    });
  }
  return PerRow([width](int64_t a, int64_t b) -> std::optional<int64_t> {
    if (b == 0) return std::nullopt;
    return b == -1 ? width.Wrap(-Int128{a}) : a / b;
  });
}

Result<Kernel> RemainderKernel(CallSite& site) {
  const bool positive = site.name == "pmod";
  if (site.type.id() == TypeId::kDecimal) {
    return DecimalKernel(
        site, positive ? DecimalOperation::kPositiveModulo : DecimalOperation::kRemainder);
  }
  if (site.type.IsFloating()) {
    return PerRow([positive, type = site.type.id()](double a, double b) -> std::optional<double> {
      if (b == 0) return std::nullopt;
      const double remainder = std::fmod(a, b);
      return positive && remainder < 0 ? std::fmod(NarrowTo(type, remainder + b), b) : remainder;
    });
  }
  return PerRow([positive](int64_t a, int64_t b) -> std::optional<int64_t> {
    if (b == 0) return std::nullopt;
    const int64_t remainder = b == -1 ? 0 : a % b;  // The least integer over -1 would trap.
    return positive && remainder < 0 && b > 0 ? remainder + b : remainder;
  });
}

Result<Kernel> SignKernel(CallSite& site) {
  const bool always = site.name == "negative";
  if (site.type.id() == TypeId::kDecimal) {
    return PerRow([always](Int128 a) { return always || a < 0 ? -a : a; });
  }
  if (site.type.IsFloating())
    return PerRow([always](double a) { return always ? -a : std::abs(a); });
  return PerRow([always, width = IntegerWidth(site.type)](int64_t a) {
    return always || a < 0 ? width.Wrap(-Int128{a}) : a;
  });
}

/// As in Java, only the low bits of the distance count.
Result<Kernel> ShiftKernel(CallSite& site) {
  return PerRow([width = IntegerWidth(site.type), left = site.name == "shiftleft",
                 zero_fill = site.name == "shiftrightunsigned"](int64_t a, int64_t distance) {
    const int64_t places = distance & (width.Bits() - 1);
    const Int128 bits = zero_fill ? a & ((Int128{1} << width.Bits()) - 1) : a;
    return width.Wrap(left ? bits << places : bits >> places);
  });
}

}  // namespace

void AddArithmeticKernels(KernelTable& table) {
  for (const char* name : {"+", "try_add"}) {
    table.AddFactory(name, RingKernel<std::plus<>, DecimalOperation::kAdd>);
  }
  for (const char* name : {"-", "try_subtract"}) {
    table.AddFactory(name, RingKernel<std::minus<>, DecimalOperation::kSubtract>);
  }
  for (const char* name : {"*", "try_multiply"}) {
    table.AddFactory(name, RingKernel<std::multiplies<>, DecimalOperation::kMultiply>);
  }
  table.AddFactory("/", DivisionKernel);
  table.AddFactory("div", QuotientKernel);
  table.AddFactory("%", RemainderKernel);
  table.AddFactory("pmod", RemainderKernel);
  table.AddFactory("abs", SignKernel);
  table.AddFactory("negative", SignKernel);
  table.Add("positive", [](const KernelInput& input) { return input[0]; });
  table.Add("&", PerRow([](int64_t a, int64_t b) { return a & b; }));
  table.Add("|", PerRow([](int64_t a, int64_t b) { return a | b; }));
  table.Add("^", PerRow([](int64_t a, int64_t b) { return a ^ b; }));
  table.Add("~", PerRow([](int64_t a) { return ~a; }));
  for (const char* name : {"shiftleft", "shiftright", "shiftrightunsigned"}) {
    table.AddFactory(name, ShiftKernel);
  }
}

}  // namespace fireline
