#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/schema.h"
#include "expr/expr.h"
#include "fireline/error.h"

namespace fireline {

struct BindContext {
  const Schema& schema;
  std::int64_t now = 0;  ///< The clock that `current_timestamp()` and its kin see.
  /// For Spark, which may know a function that we do not. Such a call is bound with the type
  /// `void`, and left to the server to check.
  bool allow_unknown_functions = false;
};

/// Resolves names and types as Spark does with ANSI off. Binding a tree that is bound already,
/// wholly or in part, leaves those parts' meaning as it is.
///
/// A column with `parsed` cells gets the view that its place asks for: the text where a string
/// is wanted and under `isnull` and `isnotnull`; the typed view where a number, a time or a
/// boolean is wanted or is the other operand; and otherwise the view that has the column's type,
/// under an explicit cast to anything but a string too. A word that spells no value of the column's
/// type is compared with its text. A bound `kColumn` that is passed in
/// counts as its column, so its view may change.
Result<ExprPtr> Bind(const ExprPtr& expr, const BindContext& context);

/// As `Bind`, for an expression that must be true, false or null.
Result<ExprPtr> BindPredicate(const ExprPtr& expr, const BindContext& context);

/// Binds a suite's column key: the column of that name as written, or else the name inside
/// enclosing backticks, or else a path into a struct.
Result<ExprPtr> BindColumnKey(std::string_view key, const BindContext& context);

/// The type that holds the values of both without loss of meaning, as for `coalesce`.
std::optional<Type> WiderType(const Type& left, const Type& right);

}  // namespace fireline
