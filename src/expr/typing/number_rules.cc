#include <algorithm>
#include <array>

#include "core/decimal.h"
#include "core/error.h"
#include "expr/typing/coercion.h"
#include "expr/typing/functions.h"

namespace fireline {
namespace {

using enum TypeId;

/// Makes both operands numbers. A null takes the type of the other.
Status CoerceOperands(PendingCall& call) {
  for (const std::size_t arg : {0, 1}) {
    if (!call.Is(arg, kNull)) FIRELINE_TRY(call.CoerceToNumber(arg));
  }
  for (const std::size_t arg : {0, 1}) {
    if (!call.Is(arg, kNull)) continue;
    call.Convert(arg, call.Is(1 - arg, kNull) ? Type(kDouble) : call.TypeOf(1 - arg));
  }
  return {};
}

/// An integer literal counts only its own digits, which leaves more of the 38 to the result.
void ConvertToDecimal(PendingCall& call, std::size_t arg) {
  const Value& literal = call.args[arg]->literal;
  const bool is_narrowed =
      !literal.is_null() && literal.type().IsIntegral() && !call.Is(arg, kTinyint);
  call.Convert(arg, is_narrowed ? Type::Decimal(CountDigits(literal.integer()), 0)
                                : DecimalFor(call.TypeOf(arg)));
}

Type DecimalResult(std::string_view function, const Type& left, const Type& right) {
  const int left_whole = left.precision() - left.scale();
  const int right_whole = right.precision() - right.scale();
  if (function == "div") return kBigint;
  if (function == "*" || function == "try_multiply") {
    return AdjustedDecimal(left.precision() + right.precision() + 1, left.scale() + right.scale());
  }
  if (function == "/") {
    const int scale = std::max(6, left.scale() + right.precision() + 1);
    return AdjustedDecimal(left_whole + right.scale() + scale, scale);
  }
  const int scale = std::max(left.scale(), right.scale());
  if (function == "%" || function == "pmod") {
    return AdjustedDecimal(std::min(left_whole, right_whole) + scale, scale);
  }
  return AdjustedDecimal(std::max(left_whole, right_whole) + scale + 1, scale);
}

Result<ExprPtr> BindArithmetic(PendingCall& call) {
  FIRELINE_TRY(CoerceOperands(call));
  Type type = *WiderType(call.TypeOf(0), call.TypeOf(1));
  if (type.id() == kDecimal) {
    ConvertToDecimal(call, 0);
    ConvertToDecimal(call, 1);
    return call.Returning(DecimalResult(call.name, call.TypeOf(0), call.TypeOf(1)));
  }
  if (call.name == "/") type = kDouble;
  if (call.name == "div") {
    if (type.IsFloating()) {
      return call.Mismatch(call.TypeOf(0).IsFloating() ? 0 : 1, "an integer or a decimal");
    }
    type = kBigint;
  }
  call.Convert(0, type);
  call.Convert(1, type);
  return call.Returning(type);
}

Result<ExprPtr> BindNumberOrTimeArithmetic(PendingCall& call) {
  bool has_time = false;
  for (const std::size_t arg : {0, 1}) {
    call.OverlookMisfits(arg);
    has_time = has_time || call.TypeOf(arg).IsTemporal() || IsInterval(call.TypeOf(arg));
  }
  return has_time ? BindTimeArithmetic(call) : BindArithmetic(call);
}

Result<ExprPtr> BindSign(PendingCall& call) {
  if (!IsInterval(call.TypeOf(0))) FIRELINE_TRY(call.CoerceToNumber(0));
  const Type type = call.TypeOf(0);
  return call.Returning(type);
}

Status RequireInteger(PendingCall& call, std::size_t arg) {
  call.ChooseView(arg, kBigint);
  if (call.Is(arg, kNull)) call.Convert(arg, kInt);
  if (!call.TypeOf(arg).IsIntegral()) return call.Mismatch(arg, "an integer");
  return {};
}

Result<ExprPtr> BindBitwise(PendingCall& call) {
  for (const std::size_t arg : call.Positions()) FIRELINE_TRY(RequireInteger(call, arg));
  return call.Returning(FIRELINE_TRY(call.Unify(call.Positions())));
}

Result<ExprPtr> BindShift(PendingCall& call) {
  call.ChooseView(0, kBigint);
  const Type type = call.Is(0, kBigint) ? kBigint : kInt;
  FIRELINE_TRY(call.Coerce(0, type));
  FIRELINE_TRY(call.Coerce(1, kInt));
  return call.Returning(type);
}

Result<int> RoundingPlaces(const PendingCall& call) {
  const Value& places = call.args[1]->literal;
  if (places.is_null() || !places.type().IsIntegral()) {
    return call.Mismatch(1, "an integer literal for the places");
  }
  return static_cast<int>(std::clamp<std::int64_t>(places.integer(), -1000, 1000));
}

/// Rounding can carry into one more whole digit.
Type RoundedDecimal(const Type& type, int places) {
  const int whole = type.precision() - type.scale() + 1;
  const int scale = std::clamp(places, 0, type.scale());
  return Type::Decimal(std::min(std::max(whole, 1 - places) + scale, kMaxDecimalPrecision), scale);
}

Result<ExprPtr> BindRound(PendingCall& call) {
  FIRELINE_TRY(call.CoerceToNumber(0));
  const int places = FIRELINE_TRY(RoundingPlaces(call));
  call.args[1] = Literal(Value::Integer(places, kInt));
  const Type type = call.TypeOf(0);
  return call.Returning(type.id() == kDecimal ? RoundedDecimal(type, places) : type);
}

Result<ExprPtr> BindFloorOrCeiling(PendingCall& call) {
  FIRELINE_TRY(call.CoerceToNumber(0));
  if (call.args.size() == 2) {
    const int places = FIRELINE_TRY(RoundingPlaces(call));
    call.args[1] = Literal(Value::Integer(places, kInt));
    if (call.Is(0, kFloat)) call.Convert(0, Type::Decimal(14, 7));
    if (call.Is(0, kDouble)) call.Convert(0, Type::Decimal(30, 15));
    call.Convert(0, DecimalFor(call.TypeOf(0)));
    return call.Returning(RoundedDecimal(call.TypeOf(0), places));
  }
  const Type type = call.TypeOf(0);
  if (type.id() == kDecimal)
    return call.Returning(type.scale() == 0 ? type : RoundedDecimal(type, 0));
  call.Convert(0, type.IsIntegral() ? kBigint : kDouble);
  return call.Returning(kBigint);
}

}  // namespace

std::span<const TypingRule> NumberRules() {
  static constexpr auto kRules = std::to_array<TypingRule>({
      {"+", 2, 2, BindNumberOrTimeArithmetic},
      {"-", 2, 2, BindNumberOrTimeArithmetic},
      {"*", 2, 2, BindNumberOrTimeArithmetic},
      {"/", 2, 2, BindNumberOrTimeArithmetic},
      {"%", 2, 2, BindArithmetic},
      {"div", 2, 2, BindArithmetic},
      {"pmod", 2, 2, BindArithmetic},
      {"try_add", 2, 2, BindArithmetic},
      {"try_subtract", 2, 2, BindArithmetic},
      {"try_multiply", 2, 2, BindArithmetic},
      {"abs", 1, 1, BindSign},
      {"negative", 1, 1, BindSign},
      {"positive", 1, 1, BindSign},
      {"&", 2, 2, BindBitwise},
      {"|", 2, 2, BindBitwise},
      {"^", 2, 2, BindBitwise},
      {"~", 1, 1, BindBitwise},
      {"shiftleft", 2, 2, BindShift},
      {"shiftright", 2, 2, BindShift},
      {"shiftrightunsigned", 2, 2, BindShift},
      {"round", 2, 2, BindRound},
      {"bround", 2, 2, BindRound},
      {"floor", 1, 2, BindFloorOrCeiling},
      {"ceil", 1, 2, BindFloorOrCeiling},
  });
  return kRules;
}

}  // namespace fireline
