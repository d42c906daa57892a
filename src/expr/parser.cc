#include "expr/parser.h"

#include "core/error.h"
#include "expr/syntax/grammar.h"
#include "expr/syntax/types.h"

namespace fireline {

Result<ExprPtr> ParseExpression(std::string_view sql, const Parameters& parameters) {
  TokenCursor tokens = FIRELINE_TRY(TokenCursor::Over(sql));
  ExprPtr expr = FIRELINE_TRY(Grammar(tokens, parameters).Expression());
  if (!tokens.AtEnd()) return tokens.Expected("an operator");
  return expr;
}

Result<Type> ParseType(std::string_view text) {
  TokenCursor tokens = FIRELINE_TRY(TokenCursor::Over(text));
  Type type = FIRELINE_TRY(TakeType(tokens));
  if (!tokens.AtEnd()) return tokens.Expected("the end of the type");
  return type;
}

}  // namespace fireline
