#pragma once

#include <string_view>

#include "expr/dialect.h"
#include "expr/expr.h"
#include "expr/lexer.h"
#include "fireline/error.h"

namespace fireline {

/// The read-only guard. Refuses SQL unless it is one statement that only reads. It splits the text
/// into tokens as the server would, so quotes and comments hide nothing and trip nothing. An
/// unclosed quote or comment is an evaluation error.
Status CheckReadOnly(std::string_view sql, Dialect dialect);
Status CheckReadOnly(std::string_view sql, Lexicon lexicon);

enum class StatementKind {
  kQuery,    ///< Gives rows, and can stand in brackets.
  kReport,   ///< SHOW, DESCRIBE or EXPLAIN: gives rows, and must stand alone.
  kCommand,  ///< Anything else.
};

/// What a statement is by its form. This is not the guard: a query may still call what writes.
StatementKind KindOfStatement(std::string_view sql, Lexicon lexicon);

/// Refuses the functions that run any Java method on a server. `function` is in lower case.
Status CheckFunction(std::string_view function);
/// The same for every call in a tree, bound or not.
Status CheckCalls(const ExprPtr& expr);

}  // namespace fireline
