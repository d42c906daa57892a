#include "expr/logic.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace fireline {
namespace {

/// `present` is a column that is known to have a value, or a null pointer.
bool HasValue(const ExprPtr& expr, const Expr* present) {
  if (expr->kind == Expr::Kind::kLiteral) return !expr->literal.is_null();
  if (expr->kind == Expr::Kind::kColumn) {
    return present != nullptr && expr->column == present->column && expr->view == present->view;
  }
  if (expr->IsCall("isnull") || expr->IsCall("isnotnull") || expr->IsCall("<=>")) return true;
  if (expr->IsCall("or") && expr->args[0]->IsCall("isnull") &&
      expr->args[0]->args[0]->kind == Expr::Kind::kColumn) {
    present = expr->args[0]->args[0].get();
  }
  static constexpr auto kNullOnlyOnNull =
      std::to_array<std::string_view>({"and", "or", "not", "=", "<", "<=", ">", ">=", "in"});
  return std::ranges::contains(kNullOnlyOnNull, expr->name) &&
         std::ranges::all_of(expr->args, [&](const ExprPtr& arg) {
           return !arg->type.IsNested() && HasValue(arg, present);
         });
}

}  // namespace

ExprPtr Predicate(std::string function, std::vector<ExprPtr> args) {
  return TypedCall(std::move(function), std::move(args), TypeId::kBoolean);
}

ExprPtr And(ExprPtr left, ExprPtr right) {
  if (!left) return right;
  if (!right) return left;
  return Predicate("and", {std::move(left), std::move(right)});
}

ExprPtr Or(ExprPtr left, ExprPtr right) {
  if (!left || !right) return nullptr;
  return Predicate("or", {std::move(left), std::move(right)});
}

ExprPtr AnyOf(std::span<const ExprPtr> predicates) {
  if (predicates.size() < 2)
    return predicates.empty() ? Literal(Value::Boolean(false)) : predicates[0];
  const std::size_t half = predicates.size() / 2;
  return Or(AnyOf(predicates.first(half)), AnyOf(predicates.subspan(half)));
}

ExprPtr IsNull(ExprPtr operand) { return Predicate("isnull", {std::move(operand)}); }

ExprPtr IsNotNull(ExprPtr operand) { return Predicate("isnotnull", {std::move(operand)}); }

ExprPtr IsNotTrue(ExprPtr predicate) {
  if (predicate->IsCall("isnotnull")) return IsNull(predicate->args[0]);
  return Predicate("not",
                   {Predicate("<=>", {std::move(predicate), Literal(Value::Boolean(true))})});
}

bool IsNeverNull(const ExprPtr& predicate) { return HasValue(predicate, nullptr); }

std::vector<ExprPtr> Conjuncts(const ExprPtr& predicate) {
  if (!predicate) return {};
  if (!predicate->IsCall("and")) return {predicate};
  std::vector<ExprPtr> all;
  for (const ExprPtr& operand : predicate->args) all.append_range(Conjuncts(operand));
  return all;
}

}  // namespace fireline
