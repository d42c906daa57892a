#include "engines/sql/print/simplify.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/calendar.h"
#include "core/error.h"
#include "engines/local/eval/evaluator.h"
#include "expr/logic.h"

namespace fireline::sql_print {
namespace {

using enum TypeId;

bool IsLiteral(const ExprPtr& expr) { return expr->kind == Expr::Kind::kLiteral; }

bool IsBound(const ExprPtr& expr, std::string_view relation) {
  if (!expr->IsCall(relation) || expr->unchecked || !IsLiteral(expr->args[1])) return false;
  const Value& limit = expr->args[1]->literal;
  return !limit.is_null() && !limit.type().IsNested() &&
         !(limit.type().IsFloating() && std::isnan(limit.floating()));
}

/// NaN fails such a range on every engine, whichever way it takes the lower bound.
bool IsRange(const ExprPtr& low, const ExprPtr& high) {
  return IsBound(low, ">=") && IsBound(high, "<=") &&
         Fingerprint(low->args[0]) == Fingerprint(high->args[0]);
}

std::vector<ExprPtr> Flattened(std::string_view connective, std::span<const ExprPtr> operands) {
  std::vector<ExprPtr> flat;
  for (const ExprPtr& operand : operands) {
    const bool is_nested = operand->IsCall(connective);
    for (const ExprPtr& next : is_nested ? std::span(operand->args) : std::span(&operand, 1)) {
      if (connective == "and" && !flat.empty() && IsRange(flat.back(), next)) {
        flat.back() = Predicate("between", {next->args[0], flat.back()->args[1], next->args[1]});
      } else {
        flat.push_back(next);
      }
    }
  }
  return flat;
}

/// The binder takes a date plus an interval through timestamps, which a constant does not need.
ExprPtr ShiftedDate(const Expr& shift) {
  if ((!shift.IsCall("+") && !shift.IsCall("-")) || shift.type.id() != kTimestamp) return nullptr;
  const Expr& start = *shift.args[0];
  const Value& interval = shift.args[1]->literal;
  if (!start.IsCall("cast") || start.args[0]->type.id() != kDate || interval.is_null()) return {};
  const bool in_months = interval.type().id() == kMonthInterval;
  const std::int64_t unit = in_months ? 1 : kMicrosPerDay;
  if (interval.integer() % unit != 0) return nullptr;
  const std::int64_t count = interval.integer() / unit * (shift.IsCall("+") ? 1 : -1);
  return TypedCall(in_months ? "add_months" : "date_add",
                   {start.args[0], Literal(Value::Integer(count, kInt))}, kDate);
}

}  // namespace

Result<ExprPtr> Simplify(const ExprPtr& expr) {
  if (expr->kind == Expr::Kind::kName || (expr->kind == Expr::Kind::kCall && !expr->bound)) {
    return EvaluationError("an expression that is not bound cannot be written as SQL");
  }
  if (expr->kind != Expr::Kind::kCall) return expr;
  auto call = std::make_shared<Expr>(*expr);
  for (ExprPtr& arg : call->args) arg = FIRELINE_TRY(Simplify(arg));
  if (call->IsCall("and") || call->IsCall("or")) call->args = Flattened(call->name, call->args);
  if (call->unchecked || std::ranges::any_of(call->args, &Expr::unchecked)) return call;

  if (call->type.id() == kNull) return Literal({});
  if (std::ranges::all_of(call->args, IsLiteral)) {
    return Literal(FIRELINE_TRY(EvaluateConstant(call)));
  }
  if (call->IsCall("cast") || call->IsCall("try_cast")) {
    const ExprPtr& operand = call->args[0];
    if (operand->type == call->type) return operand;
    if (operand->type.id() == kNull) return Literal(Value::Null(call->type));
    if (ExprPtr date = ShiftedDate(*operand); date && call->type.id() == kDate) return date;
  }
  return call;
}

}  // namespace fireline::sql_print
