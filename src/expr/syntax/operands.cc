#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/syntax/grammar.h"
#include "expr/syntax/literals.h"
#include "expr/syntax/types.h"

namespace fireline {
namespace {

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::unexpected<Error> SubqueryError() {
  return EvaluationError("an expression cannot hold a subquery; use a custom_sql rule");
}

std::unexpected<Error> AggregateSyntaxError(std::string_view function) {
  return EvaluationError(
      "{} is called as an aggregate or window function, but an expression sees one row at a time",
      Quoted(function));
}

}  // namespace

Result<ExprPtr> Grammar::Operand() {
  switch (tokens_.Peek().kind) {
    case Token::Kind::kNumber:
      return NumberLiteral(tokens_.Take().text).transform(Literal);
    case Token::Kind::kString:
      return Literal(Value::String(FIRELINE_TRY(Strings())));
    case Token::Kind::kParameter:
      return ParameterValue(tokens_.Take().text, parameters_).transform(Literal);
    case Token::Kind::kWord:
    case Token::Kind::kQuotedName:
      return Word();
    case Token::Kind::kSymbol:
      break;
  }
  if (tokens_.Accept("-")) return NumberLiteral("-" + tokens_.Take().text).transform(Literal);
  if (!tokens_.Sees("(")) return tokens_.Expected("a value");
  std::vector<ExprPtr> items = FIRELINE_TRY(BracketedList());
  return items.size() == 1 ? items.front() : Call("struct", std::move(items));
}

Result<ExprPtr> Grammar::Word() {
  const std::string word = AsciiLower(tokens_.Peek().text);
  if (tokens_.Peek().kind == Token::Kind::kWord) {
    const Token::Kind next = tokens_.Peek(1).kind;
    if (tokens_.Accept("null")) return Literal({});
    if (tokens_.Accept("true") || tokens_.Accept("false")) {
      return Literal(Value::Boolean(word == "true"));
    }
    if (tokens_.Accept("case")) return Case();
    if (word == "select") return SubqueryError();
    if (IsOneOf(word, {"and", "or", "when", "then", "else"}) && !tokens_.Sees("(", 1)) {
      return tokens_.Expected("a value");
    }
    // These words are also fair names for columns, so what follows them decides.
    if (word == "interval" && SeesIntervalAmount(tokens_, 1)) {
      tokens_.Take();
      return TakeInterval(tokens_, parameters_);
    }
    if (IsLiteralPrefix(word) && next == Token::Kind::kString) {
      tokens_.Take();
      return PrefixedLiteral(word, FIRELINE_TRY(Strings())).transform(Literal);
    }
  }
  std::vector<std::string> path = {tokens_.Take().text};
  if (tokens_.Accept("(")) return FunctionCall(word);
  while (tokens_.Accept(".")) path.push_back(FIRELINE_TRY(tokens_.TakeName()));
  return Name(std::move(path));
}

Result<std::string> Grammar::Strings() {
  std::string text;
  while (tokens_.Peek().kind == Token::Kind::kString) {
    text += FIRELINE_TRY(FillParameters(tokens_.Take().text, parameters_));
  }
  return text;
}

Result<ExprPtr> Grammar::Case() {
  const ExprPtr subject = tokens_.Sees("when") ? nullptr : FIRELINE_TRY(Expression());
  std::vector<ExprPtr> args;
  FIRELINE_TRY(tokens_.Expect("when"));
  do {
    const ExprPtr test = FIRELINE_TRY(Expression());
    args.push_back(subject ? Call("=", {subject, test}) : test);
    FIRELINE_TRY(tokens_.Expect("then"));
    args.push_back(FIRELINE_TRY(Expression()));
  } while (tokens_.Accept("when"));
  args.push_back(tokens_.Accept("else") ? FIRELINE_TRY(Expression()) : Literal({}));
  FIRELINE_TRY(tokens_.Expect("end"));
  return WithinSizeLimit(Call("case", std::move(args)));
}

Result<std::vector<ExprPtr>> Grammar::ListUpToBracket() {
  if (tokens_.Sees("with") && tokens_.Sees("as", 2)) return SubqueryError();
  std::vector<ExprPtr> items;
  do {
    items.push_back(FIRELINE_TRY(Expression()));
  } while (tokens_.Accept(","));
  return items;
}

Result<std::vector<ExprPtr>> Grammar::BracketedList() {
  FIRELINE_TRY(tokens_.Expect("("));
  std::vector<ExprPtr> items = FIRELINE_TRY(ListUpToBracket());
  FIRELINE_TRY(tokens_.Expect(")"));
  return items;
}

Result<ExprPtr> Grammar::FunctionCall(const std::string& function) {
  if (tokens_.Sees("*") || tokens_.Sees("distinct")) return AggregateSyntaxError(function);
  ExprPtr call =
      tokens_.Sees(")") ? Call(function, {}) : FIRELINE_TRY(CallInsideBrackets(function));
  FIRELINE_TRY(tokens_.Expect(")"));
  if (tokens_.Sees("over") || tokens_.Sees("filter")) return AggregateSyntaxError(function);
  return call;
}

Result<ExprPtr> Grammar::CallInsideBrackets(const std::string& function) {
  if (function == "cast" || function == "try_cast") {
    const ExprPtr operand = FIRELINE_TRY(Expression());
    FIRELINE_TRY(tokens_.Expect("as"));
    const Type type = FIRELINE_TRY(TakeType(tokens_));
    return function == "cast" ? Cast(operand, type) : TryCast(operand, type);
  }
  if (function == "trim") return Trim();

  std::vector<ExprPtr> args;
  if (function == "position") {
    // The first argument stops short of IN, which would otherwise start a list.
    args.push_back(FIRELINE_TRY(Nested(&Grammar::Arithmetic)));
    if (!tokens_.Accept("in")) FIRELINE_TRY(tokens_.Expect(","));
  } else if (function == "extract" && tokens_.Sees("from", 1)) {
    args.push_back(Literal(Value::String(tokens_.Take().text)));
    tokens_.Take();
  }
  for (ExprPtr& arg : FIRELINE_TRY(ListUpToBracket())) args.push_back(std::move(arg));

  if (IsOneOf(function, {"substring", "substr", "overlay"})) {
    for (const std::string_view keyword : {"placing", "from", "for"}) {
      if (tokens_.Accept(keyword)) args.push_back(FIRELINE_TRY(Expression()));
    }
  }
  const bool takes_unit = IsOneOf(function, {"timestampadd", "dateadd", "date_add", "timestampdiff",
                                             "datediff", "date_diff", "timediff"});
  if (takes_unit && args.size() == 3 && args[0]->path.size() == 1) {
    args[0] = Literal(Value::String(args[0]->path[0]));
    return Call(function.ends_with("add") ? "timestampadd" : "timestampdiff", std::move(args));
  }
  return Call(function, std::move(args));
}

Result<ExprPtr> Grammar::Trim() {
  std::string function = "btrim";
  if (tokens_.Accept("leading")) {
    function = "ltrim";
  } else if (tokens_.Accept("trailing")) {
    function = "rtrim";
  } else {
    tokens_.Accept("both");
  }
  const ExprPtr first = tokens_.Sees("from") ? nullptr : FIRELINE_TRY(Expression());
  if (!tokens_.Accept("from") && !tokens_.Accept(",")) return Call(function, {first});
  const ExprPtr text = FIRELINE_TRY(Expression());
  if (!first) return Call(function, {text});
  // Spark's btrim takes the text first, and its ltrim and rtrim take it last.
  return function == "btrim" ? Call(function, {text, first}) : Call(function, {first, text});
}

}  // namespace fireline
