#include "expr/syntax/token_cursor.h"

#include "core/error.h"
#include "core/text.h"

namespace fireline {

Result<TokenCursor> TokenCursor::Over(std::string_view sql) {
  TokenCursor cursor;
  cursor.sql_ = sql;
  cursor.tokens_ = FIRELINE_TRY(Tokenize(sql));
  return cursor;
}

bool TokenCursor::Accept(std::string_view text) {
  if (!Sees(text)) return false;
  ++next_;
  return true;
}

Status TokenCursor::Expect(std::string_view text) {
  if (!Accept(text)) return Expected(Quoted(text));
  return {};
}

Status TokenCursor::ExpectClosingAngle() {
  if (!Sees(">>") && !Sees(">>>")) return Expect(">");
  tokens_[next_].text.pop_back();
  return {};
}

Result<std::string> TokenCursor::TakeName() {
  if (Peek().kind != Token::Kind::kWord && Peek().kind != Token::Kind::kQuotedName) {
    return Expected("a name");
  }
  return Take().text;
}

std::unexpected<Error> TokenCursor::Expected(std::string_view what) const {
  if (AtEnd())
    return EvaluationError("syntax error at the end of {}: expected {}", Quoted(sql_), what);
  return EvaluationError("syntax error at position {} of {}: expected {}, found {}",
                         CountCodePoints(sql_.substr(0, Peek().offset)) + 1, Quoted(sql_), what,
                         Quoted(sql_.substr(Peek().offset, Peek().length)));
}

}  // namespace fireline
