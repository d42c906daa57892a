#pragma once

#include <string>
#include <vector>

#include "expr/expr.h"
#include "expr/parameters.h"
#include "expr/syntax/token_cursor.h"

namespace fireline {

/// Recursive descent over Spark's grammar of expressions, loosest operator first.
class Grammar {
 public:
  Grammar(TokenCursor& tokens, const Parameters& parameters)
      : tokens_(tokens), parameters_(parameters) {}

  Result<ExprPtr> Expression();

 private:
  using Production = Result<ExprPtr> (Grammar::*)();

  // In operators.cc.
  Result<ExprPtr> Nested(Production production);
  Result<ExprPtr> Chain(std::string_view connective, Production operand);
  Result<ExprPtr> Disjunction();
  Result<ExprPtr> Conjunction();
  Result<ExprPtr> Negation();
  Result<ExprPtr> Predicate(ExprPtr value);
  Result<ExprPtr> IsTest(ExprPtr value);
  Result<ExprPtr> Like(const std::string& function, const ExprPtr& value);
  Result<ExprPtr> Arithmetic() { return Infix(0); }
  Result<ExprPtr> Infix(int min_precedence);
  Result<ExprPtr> Prefix();
  Result<ExprPtr> Postfix();

  // In operands.cc.
  Result<ExprPtr> Operand();
  Result<ExprPtr> Word();
  Result<std::string> Strings();
  Result<ExprPtr> Case();
  Result<std::vector<ExprPtr>> ListUpToBracket();
  Result<std::vector<ExprPtr>> BracketedList();
  Result<ExprPtr> FunctionCall(const std::string& function);
  Result<ExprPtr> CallInsideBrackets(const std::string& function);
  Result<ExprPtr> Trim();

  TokenCursor& tokens_;
  const Parameters& parameters_;
  int nesting_ = 0;
};

}  // namespace fireline
