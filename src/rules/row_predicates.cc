#include "rules/row_predicates.h"

#include <algorithm>
#include <span>

#include "core/error.h"
#include "core/text.h"
#include "expr/logic.h"

namespace fireline {
namespace {

ExprPtr Always() { return Literal(Value::Boolean(true)); }

Result<ExprPtr> TextOf(const std::string& key, std::string_view user, const BindContext& context) {
  return Cast(FIRELINE_TRY(BindOperand(key, Accepts::kFlat, user, context)), TypeId::kString);
}

bool AllFit(std::span<const Constant> constants, const Type& type) {
  return std::ranges::all_of(constants, [&](const Constant& c) { return c.For(type).has_value(); });
}

Result<ExprPtr> LiteralFor(const Constant& constant, const Type& type, const std::string& key) {
  if (std::optional<Value> value = constant.For(type)) return Literal(*std::move(value));
  return EvaluationError("column {} is of type {}, so it cannot be compared with {}{}", Quoted(key),
                         type.ToString(), Quoted(constant.text),
                         type.IsTemporal() ? "; write dates as 2024-01-31" : "");
}

/// What to hold against bounds: a text column is read as numbers when the bounds are numbers.
Result<ExprPtr> RangeOperand(const std::string& key, std::span<const Constant> bounds,
                             const BindContext& context) {
  const ExprPtr column = FIRELINE_TRY(BindOperand(key, Accepts::kFlat, "between", context));
  if (column->type.id() != TypeId::kString) return column;
  const ExprPtr typed = TypedViewOf(column, context.schema);
  if (typed->type.id() != TypeId::kString && AllFit(bounds, typed->type)) return typed;
  if (AllFit(bounds, TypeId::kDouble) && std::ranges::none_of(bounds, &Constant::quoted)) {
    return Cast(column, TypeId::kDouble);
  }
  return column;
}

/// Whether every value of `type` is a cell of that kind, however it was spelt in its file.
bool IsOfKind(const Type& type, std::string_view kind) {
  if (kind == "integer" || kind == "number") {
    return type.IsIntegral() ||
           (type.id() == TypeId::kDecimal && (kind == "number" || type.scale() == 0));
  }
  if (kind == "timestamp") return type.IsTemporal();
  return type.ToString() == kind;
}

}  // namespace

Result<ExprPtr> Passes(const SetTest& test, const std::string& key, const BindContext& context) {
  ExprPtr operand =
      FIRELINE_TRY(BindOperand(key, Accepts::kFlat, test.allowed ? "in" : "not_in", context));
  if (test.members.empty()) return Literal(Value::Boolean(!test.allowed));
  // A text file's column of 1 and 2 may well be one of codes whose third value is `x`.
  if (ParsedCellsOf(operand, context.schema) != nullptr && !operand->type.IsTemporal() &&
      !AllFit(test.members, operand->type)) {
    operand = Cast(operand, TypeId::kString);
  }
  std::vector<ExprPtr> args = {operand};
  for (const Constant& member : test.members) {
    args.push_back(FIRELINE_TRY(LiteralFor(member, operand->type, key)));
  }
  const ExprPtr is_member = Call("in", std::move(args));
  return BindPredicate(test.allowed ? is_member : Call("not", {is_member}), context);
}

Result<ExprPtr> Passes(const RangeTest& test, const std::string& key, const BindContext& context) {
  std::vector<Constant> bounds;
  if (test.low) bounds.push_back(*test.low);
  if (test.high) bounds.push_back(*test.high);
  const ExprPtr operand = FIRELINE_TRY(
      test.of_length ? Bind(Call("length", {FIRELINE_TRY(TextOf(key, "length", context))}), context)
                     : RangeOperand(key, bounds, context));
  ExprPtr passes = operand->type.IsFloating() ? Call("not", {Call("isnan", {operand})}) : nullptr;
  for (const auto& [bound, relation] : {std::pair(&test.low, ">="), std::pair(&test.high, "<=")}) {
    if (!*bound) continue;
    const ExprPtr holds =
        Call(relation, {operand, FIRELINE_TRY(LiteralFor(**bound, operand->type, key))});
    passes = passes ? Call("and", {passes, holds}) : holds;
  }
  return BindPredicate(passes ? passes : Always(), context);
}

Result<ExprPtr> Passes(const PatternTest& test, const std::string& key,
                       const BindContext& context) {
  const ExprPtr text = FIRELINE_TRY(TextOf(key, "matches", context));
  return BindPredicate(Call("rlike", {text, Literal(Value::String(test.regex))}), context);
}

Result<ExprPtr> Passes(const CellTypeTest& test, const std::string& key,
                       const BindContext& context) {
  const ExprPtr column = FIRELINE_TRY(BindOperand(key, Accepts::kFlat, "type", context));
  const ExprPtr typed = TypedViewOf(column, context.schema);
  const ParsedCells* parsed = ParsedCellsOf(column, context.schema);
  if (test.kind == "string") return Always();

  ExprPtr passes;
  const bool spelling_matters = parsed != nullptr && !test.pattern.empty();
  if (!spelling_matters && IsOfKind(typed->type, test.kind)) passes = IsNotNull(typed);
  if (test.kind == "number" && typed->type.IsFloating()) {
    // Zero unless the number is NaN or infinite.
    passes = FIRELINE_TRY(
        BindPredicate(Call("=", {Call("-", {typed, typed}), Literal(Value::Double(0))}), context));
  }
  if (!passes || (parsed != nullptr && parsed->has_misfits)) {
    const ExprPtr is_spelt_right = FIRELINE_TRY(BindPredicate(
        Call(test.pattern.empty() ? "fireline_is_type" : "fireline_fits_pattern",
             {Cast(column, TypeId::kString),
              Literal(Value::String(test.pattern.empty() ? test.kind : test.pattern))}),
        context));
    passes = passes ? Or(passes, is_spelt_right) : is_spelt_right;
  }
  if (!test.width) return passes;
  return And(passes, IsNotNull(FIRELINE_TRY(Bind(TryCast(column, *test.width), context))));
}

}  // namespace fireline
