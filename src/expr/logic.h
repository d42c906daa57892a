#pragma once

#include <span>
#include <string>
#include <vector>

#include "expr/expr.h"

namespace fireline {

// Predicates over trees that are bound already. Unlike `Bind`, these keep every column's view.

/// A bound call whose result is a boolean.
ExprPtr Predicate(std::string function, std::vector<ExprPtr> args);

/// A null pointer stands for true, on either side and as the result.
ExprPtr And(ExprPtr left, ExprPtr right);
ExprPtr Or(ExprPtr left, ExprPtr right);
/// False if there are none. The tree has logarithmic depth.
ExprPtr AnyOf(std::span<const ExprPtr> predicates);
ExprPtr IsNull(ExprPtr operand);
ExprPtr IsNotNull(ExprPtr operand);
/// True where the predicate is false or null.
ExprPtr IsNotTrue(ExprPtr predicate);

/// Whether the predicate is sure to be true or false. It sees through a test of a column against
/// constants behind `column IS NULL OR`, and otherwise errs towards no.
bool IsNeverNull(const ExprPtr& predicate);

/// The operands of the `and`s at the top of a tree, bound or not.
std::vector<ExprPtr> Conjuncts(const ExprPtr& predicate);

}  // namespace fireline
