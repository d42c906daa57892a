#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/syntax/grammar.h"
#include "expr/syntax/types.h"

namespace fireline {
namespace {

struct InfixOperator {
  std::string_view token;
  std::string_view function;
  int precedence;
  bool negated = false;
};

constexpr auto kInfixOperators = std::to_array<InfixOperator>({
    {"=", "=", 1},
    {"==", "=", 1},
    {"<>", "=", 1, true},
    {"!=", "=", 1, true},
    {"<=>", "<=>", 1},
    {"<", "<", 1},
    {"<=", "<=", 1},
    {"!>", "<=", 1},
    {">", ">", 1},
    {">=", ">=", 1},
    {"!<", ">=", 1},
    {"|", "|", 2},
    {"^", "^", 3},
    {"&", "&", 4},
    {"<<", "shiftleft", 5},
    {">>", "shiftright", 5},
    {">>>", "shiftrightunsigned", 5},
    {"+", "+", 6},
    {"-", "-", 6},
    {"||", "concat", 6},
    {"*", "*", 7},
    {"/", "/", 7},
    {"%", "%", 7},
    {"div", "div", 7},
});

ExprPtr NegatedIf(bool negated, ExprPtr expr) {
  return negated ? Call("not", {std::move(expr)}) : expr;
}

std::unexpected<Error> ChainTooLong() {
  return EvaluationError("the expression chains more than {} operators", kMaxExprDepth / 2);
}

/// Half the limit is left for the casts that binding adds, and for the rule around the tree.
bool IsTooDeep(const ExprPtr& expr) { return expr->depth > (kMaxExprDepth / 2) + 1; }

}  // namespace

Result<ExprPtr> Grammar::Expression() { return Nested(&Grammar::Disjunction); }

Result<ExprPtr> Grammar::Nested(Production production) {
  if (nesting_ > kMaxNesting) {
    return EvaluationError("the expression nests more than {} levels deep", kMaxNesting);
  }
  ++nesting_;
  Result<ExprPtr> expr = (this->*production)();
  --nesting_;
  return expr;
}

Result<ExprPtr> Grammar::Chain(std::string_view connective, Production operand) {
  std::vector<ExprPtr> operands;
  do {
    operands.push_back(FIRELINE_TRY((this->*operand)()));
  } while (tokens_.Accept(connective));
  return Connect(connective, operands);
}

Result<ExprPtr> Grammar::Disjunction() { return Chain("or", &Grammar::Conjunction); }

Result<ExprPtr> Grammar::Conjunction() { return Chain("and", &Grammar::Negation); }

Result<ExprPtr> Grammar::Negation() {
  if (tokens_.Accept("not") || tokens_.Accept("!")) {
    return NegatedIf(true, FIRELINE_TRY(Nested(&Grammar::Negation)));
  }
  return Predicate(FIRELINE_TRY(Arithmetic()));
}

Result<ExprPtr> Grammar::Predicate(ExprPtr value) {
  if (tokens_.Accept("is")) return IsTest(std::move(value));
  const bool negated = tokens_.Accept("not");
  if (tokens_.Accept("between")) {
    const ExprPtr low = FIRELINE_TRY(Arithmetic());
    FIRELINE_TRY(tokens_.Expect("and"));
    const ExprPtr high = FIRELINE_TRY(Arithmetic());
    return NegatedIf(negated, Call("between", {value, low, high}));
  }
  if (tokens_.Accept("in")) {
    std::vector<ExprPtr> args = FIRELINE_TRY(BracketedList());
    args.insert(args.begin(), std::move(value));
    return NegatedIf(negated, Call("in", std::move(args)));
  }
  if (tokens_.Accept("rlike") || tokens_.Accept("regexp")) {
    const ExprPtr pattern = FIRELINE_TRY(Arithmetic());
    return NegatedIf(negated, Call("rlike", {value, pattern}));
  }
  if (tokens_.Sees("like") || tokens_.Sees("ilike")) {
    const std::string function = AsciiLower(tokens_.Take().text);
    const bool is_all = tokens_.Sees("all");
    if (!tokens_.Sees("(", 1) || !(is_all || tokens_.Sees("any") || tokens_.Sees("some"))) {
      return NegatedIf(negated, FIRELINE_TRY(Like(function, value)));
    }
    tokens_.Take();
    std::vector<ExprPtr> tests = FIRELINE_TRY(BracketedList());
    for (ExprPtr& test : tests) test = NegatedIf(negated, Call(function, {value, test}));
    return WithinSizeLimit(Connect(is_all ? "and" : "or", tests));
  }
  if (negated) return tokens_.Expected("BETWEEN, IN, LIKE or RLIKE");
  return value;
}

Result<ExprPtr> Grammar::IsTest(ExprPtr value) {
  const bool negated = tokens_.Accept("not");
  if (tokens_.Accept("null") || tokens_.Accept("unknown")) {
    return Call(negated ? "isnotnull" : "isnull", {std::move(value)});
  }
  if (tokens_.Sees("true") || tokens_.Sees("false")) {
    const ExprPtr truth = Literal(Value::Boolean(tokens_.Take().IsWord("true")));
    return NegatedIf(negated, Call("<=>", {value, truth}));
  }
  if (!tokens_.Accept("distinct")) return tokens_.Expected("NULL, TRUE, FALSE or DISTINCT FROM");
  FIRELINE_TRY(tokens_.Expect("from"));
  const ExprPtr other = FIRELINE_TRY(Arithmetic());
  return NegatedIf(!negated, Call("<=>", {value, other}));
}

Result<ExprPtr> Grammar::Like(const std::string& function, const ExprPtr& value) {
  const ExprPtr pattern = FIRELINE_TRY(Arithmetic());
  if (!tokens_.Accept("escape")) return Call(function, {value, pattern});
  if (tokens_.Peek().kind != Token::Kind::kString || CountCodePoints(tokens_.Peek().text) != 1) {
    return tokens_.Expected("one character in quotes");
  }
  return Call(function, {value, pattern, Literal(Value::String(tokens_.Take().text))});
}

Result<ExprPtr> Grammar::Infix(int min_precedence) {
  ExprPtr left = FIRELINE_TRY(Prefix());
  while (!IsTooDeep(left)) {
    const auto* infix = std::ranges::find_if(
        kInfixOperators, [&](const InfixOperator& known) { return tokens_.Sees(known.token); });
    if (infix == kInfixOperators.end() || infix->precedence < min_precedence) return left;
    tokens_.Take();
    const ExprPtr right = FIRELINE_TRY(Infix(infix->precedence + 1));
    left = NegatedIf(infix->negated, Call(std::string(infix->function), {left, right}));
  }
  return ChainTooLong();
}

Result<ExprPtr> Grammar::Prefix() {
  // A minus before a number is part of the literal, or -2147483648 would not be an int.
  const bool is_minus = tokens_.Sees("-") && tokens_.Peek(1).kind != Token::Kind::kNumber;
  if (!is_minus && !tokens_.Sees("+") && !tokens_.Sees("~")) return Postfix();
  const std::string function = is_minus ? "negative" : tokens_.Sees("+") ? "positive" : "~";
  tokens_.Take();
  const ExprPtr operand = FIRELINE_TRY(Nested(&Grammar::Prefix));
  return Call(function, {operand});
}

Result<ExprPtr> Grammar::Postfix() {
  ExprPtr expr = FIRELINE_TRY(Operand());
  while (!IsTooDeep(expr)) {
    if (tokens_.Accept("[")) {
      const ExprPtr index = FIRELINE_TRY(Expression());
      FIRELINE_TRY(tokens_.Expect("]"));
      expr = Call("[]", {expr, index});
    } else if (tokens_.Accept(".")) {
      const std::string field = FIRELINE_TRY(tokens_.TakeName());
      expr = Call("[]", {expr, Literal(Value::String(field))});
    } else if (tokens_.Accept("::")) {
      expr = Cast(expr, FIRELINE_TRY(TakeType(tokens_)));
    } else if (tokens_.Sees("->")) {
      return EvaluationError("lambda functions (x -> ...) are not supported");
    } else {
      return expr;
    }
  }
  return ChainTooLong();
}

}  // namespace fireline
