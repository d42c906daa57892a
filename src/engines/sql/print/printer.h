#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engines/sql/session.h"
#include "expr/expr.h"

namespace fireline {

// The one place where names and values become SQL, so that no user's text is ever pasted in.

std::string NameSql(std::string_view name, Dialect dialect);

/// A literal of exactly the value's type, a null's too, that means the same in any time zone.
Result<std::string> LiteralSql(const Value& value, Dialect dialect);

/// A column of the server as SQL whose type is the plain counterpart of `column.type`: on Trino,
/// a `uuid` as a `varchar`, say. Most columns are just their quoted names.
std::string ColumnSql(const ResultColumn& column, const SessionSettings& settings);

/// The server's name for a type, as a cast takes it.
std::string TypeSql(const Type& type, Dialect dialect);

struct PrintContext {
  SessionSettings settings;
  /// The SQL for a `kColumn` node.
  std::function<std::string(const Expr&)> column;
};

/// SQL that gives what Spark gives for a bound tree with ANSI off in UTC, and is safe as the
/// operand of any operator. What the server cannot be made to honour is an error that names it,
/// never another answer.
Result<std::string> ExpressionSql(const ExprPtr& expr, const PrintContext& context);

}  // namespace fireline
