#include <algorithm>
#include <array>

#include "core/calendar.h"
#include "core/error.h"
#include "core/loose_time.h"
#include "core/text.h"
#include "core/text_to_value.h"
#include "expr/typing/coercion.h"
#include "expr/typing/functions.h"

namespace fireline {
namespace {

using enum TypeId;

Result<ExprPtr> BindConnective(PendingCall& call) {
  for (const std::size_t arg : call.Positions()) FIRELINE_TRY(call.Coerce(arg, kBoolean));
  return call.Returning(kBoolean);
}

Result<ExprPtr> BindNullTest(PendingCall& call) {
  call.ChooseView(0, kString);
  return call.Returning(kBoolean);
}

Result<ExprPtr> CompareInCommonType(PendingCall& call) {
  const std::optional<Type> type = ComparisonType(call.TypeOf(0), call.TypeOf(1));
  if (!type) return call.Incompatible(0, 1);
  call.Convert(0, *type);
  call.Convert(1, *type);
  return call.Returning(kBoolean);
}

/// Whether it is a string literal that spells no value of the type.
bool IsForeignWord(const Expr& operand, const Type& type) {
  if (operand.literal.is_null() || operand.type.id() != kString) return false;
  const std::string_view text = TrimBlanks(operand.literal.string());
  if (type.IsNumeric()) return !TextToDouble(text);
  if (type.IsTemporal()) return !ParseTimestamp(text) && !ParseLooseTime(text);
  return !TextToBoolean(text).has_value();
}

Result<ExprPtr> BindEquality(PendingCall& call) {
  // `code != 'TEST'` must not turn null in a text file that happens to hold only digits.
  for (const std::size_t arg : {0, 1}) {
    const ParsedCells* parsed = ParsedCellsOf(call.args[arg], call.context.schema);
    if (parsed != nullptr && IsForeignWord(*call.args[1 - arg], parsed->type))
      call.ChooseView(arg, kString);
  }
  call.ChooseViews(call.Positions());
  for (const std::size_t arg : {0, 1}) {
    if (call.Is(arg, kBoolean) && call.TypeOf(1 - arg).IsNumeric()) call.Convert(arg, kTinyint);
  }
  return CompareInCommonType(call);
}

Result<ExprPtr> BindOrdering(PendingCall& call) {
  // One bad cell must not turn an order of numbers or dates into an order of text.
  call.OverlookMisfits(0);
  call.OverlookMisfits(1);
  // JSON keeps its times in strings.
  const auto holds_times = [&](const ExprPtr& operand) {
    const ParsedCells* parsed = ParsedCellsOf(operand, call.context.schema);
    return parsed != nullptr && parsed->type.IsTemporal();
  };
  if (std::ranges::all_of(call.args, holds_times)) call.ChooseView(0, kTimestamp);
  call.ChooseViews(call.Positions());
  return CompareInCommonType(call);
}

Result<ExprPtr> BindIn(PendingCall& call) {
  if (FIRELINE_TRY(call.Unify(call.Positions())).id() == kMap) {
    return call.Mismatch(0, "a value that can be compared");
  }
  return call.Returning(kBoolean);
}

Result<ExprPtr> BindCoalesce(PendingCall& call) {
  return call.Returning(FIRELINE_TRY(call.Unify(call.Positions())));
}

/// Conditions and their values in turn, and last the value for when none holds.
Result<ExprPtr> BindCase(PendingCall& call) {
  if (call.args.size() % 2 == 0) return call.Mismatch(call.args.size() - 1, "an ELSE value");
  std::vector<std::size_t> values = call.Positions(1, 2);
  for (const std::size_t value : values) FIRELINE_TRY(call.Coerce(value - 1, kBoolean));
  values.push_back(call.args.size() - 1);
  return call.Returning(FIRELINE_TRY(call.Unify(values)));
}

/// Unlike `coalesce`, `least` and `greatest` do not turn numbers into text.
Result<ExprPtr> BindExtreme(PendingCall& call) {
  for (const std::size_t arg : call.Positions()) call.OverlookMisfits(arg);
  call.ChooseViews(call.Positions());
  std::optional<std::size_t> text;
  std::optional<std::size_t> other;
  for (const std::size_t arg : call.Positions()) {
    if (!call.Is(arg, kNull)) (call.Is(arg, kString) ? text : other) = arg;
  }
  if (text && other) return call.Incompatible(*other, *text);
  return BindCoalesce(call);
}

Result<ExprPtr> BindTypeOf(PendingCall& call) {
  return Literal(Value::String(call.TypeOf(0).ToString()));
}

}  // namespace

std::span<const TypingRule> LogicRules() {
  static constexpr auto kRules = std::to_array<TypingRule>({
      {"and", 1, kAnyArity, BindConnective},
      {"or", 1, kAnyArity, BindConnective},
      {"isnull", 1, 1, BindNullTest},
      {"isnotnull", 1, 1, BindNullTest},
      {"=", 2, 2, BindEquality},
      {"<=>", 2, 2, BindEquality},
      {"<", 2, 2, BindOrdering},
      {"<=", 2, 2, BindOrdering},
      {">", 2, 2, BindOrdering},
      {">=", 2, 2, BindOrdering},
      {"in", 1, kAnyArity, BindIn},
      {"coalesce", 1, kAnyArity, BindCoalesce},
      {"if", 3, 3, BindCase},
      {"case", 3, kAnyArity, BindCase},
      {"least", 2, kAnyArity, BindExtreme},
      {"greatest", 2, kAnyArity, BindExtreme},
      {"typeof", 1, 1, BindTypeOf},
  });
  return kRules;
}

}  // namespace fireline
