#include "expr/logic.h"

#include <utility>

namespace fireline {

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

ExprPtr IsNull(ExprPtr operand) { return Predicate("isnull", {std::move(operand)}); }

ExprPtr IsNotNull(ExprPtr operand) { return Predicate("isnotnull", {std::move(operand)}); }

ExprPtr IsNotTrue(ExprPtr predicate) {
  if (predicate->IsCall("isnotnull")) return IsNull(predicate->args[0]);
  return Predicate("not",
                   {Predicate("<=>", {std::move(predicate), Literal(Value::Boolean(true))})});
}

std::vector<ExprPtr> Conjuncts(const ExprPtr& predicate) {
  if (!predicate) return {};
  if (!predicate->IsCall("and")) return {predicate};
  std::vector<ExprPtr> all;
  for (const ExprPtr& operand : predicate->args) all.append_range(Conjuncts(operand));
  return all;
}

}  // namespace fireline
