#include "expr/respelling.h"

#include "core/calendar.h"
#include "core/error.h"
#include "expr/guard.h"
#include "expr/token_outline.h"

namespace fireline {
namespace {

/// Every literal and name is written with a space before it, so that it cannot join the token
/// before it into another form, such as DuckDB's `e'…'`.
class Respeller {
 public:
  Respeller(std::string_view sql, const TokenOutline& tokens, const Respelling& how)
      : sql_(sql), tokens_(tokens), how_(how) {}

  Result<std::string> Run() {
    std::string sql;
    while (at_ < tokens_.size()) {
      const Token& token = tokens_[at_];
      if (at_ > 0 && tokens_[at_ - 1].offset + tokens_[at_ - 1].length < token.offset) sql += ' ';
      ++at_;
      sql += FIRELINE_TRY(Respell(token));
    }
    return sql;
  }

 private:
  [[nodiscard]] std::string AsWritten(const Token& token) const {
    return std::string(sql_.substr(token.offset, token.length));
  }

  Result<std::string> Respell(const Token& token) {
    if (token.kind != Token::Kind::kString && token.text.contains('\0')) {
      return EvaluationError("the query holds a zero byte outside a string");
    }
    switch (token.kind) {
      case Token::Kind::kQuotedName:
        return " " + how_.name(token.text);
      case Token::Kind::kString:
        return RespellStrings(token);
      case Token::Kind::kParameter:
        return RespellParameter(token.text);
      case Token::Kind::kWord:
        return RespellWord(token);
      default:
        return RespellSymbol(token);
    }
  }

  /// DuckDB drops the offset of text that it reads as a timestamp, so such a bound goes in UTC.
  [[nodiscard]] Value KeepingOffset(Value value, std::size_t at) const {
    if (how_.to != Lexicon::kDuckDb || value.type().id() != TypeId::kString) return value;
    const std::string_view text = value.string();
    const std::size_t offset = text.find_first_of("+-", text.find(':'));
    const std::optional<std::int64_t> instant = ParseTimestamp(text);
    if (!instant || instant == ParseTimestamp(text.substr(0, offset))) return value;
    const Value in_utc = Value::Integer(*instant, TypeId::kTimestamp);
    if (tokens_.Is(at - 1, {"timestamp"})) return Value::String(in_utc.ToString());
    const bool is_operand =
        tokens_.Is(at_, {"like", "ilike", "in", "is", "not"}) ||
        (tokens_.Is(at_, Token::Kind::kSymbol) && !tokens_.Is(at_, {")", ",", ";"}));
    const bool is_bound = tokens_.Is(at - 1, {"<", "<=", ">", ">=", "between", "and"});
    return is_bound && !is_operand ? in_utc : value;
  }

  /// Spark reads strings that follow one another as one.
  Result<std::string> RespellStrings(const Token& first) {
    const std::size_t start = at_ - 1;
    std::string text = first.text;
    std::string written = AsWritten(first);
    for (; how_.from == Lexicon::kSpark && tokens_.Is(at_, Token::Kind::kString); ++at_) {
      text += tokens_[at_].text;
      written += ' ' + AsWritten(tokens_[at_]);
    }
    if (how_.from == how_.to && !text.contains("${")) return written;
    if (how_.parameters != nullptr) text = FIRELINE_TRY(FillParameters(text, *how_.parameters));
    return " " + FIRELINE_TRY(how_.literal(KeepingOffset(Value::String(std::move(text)), start)));
  }

  [[nodiscard]] Result<std::string> RespellParameter(std::string_view name) const {
    const Value value = how_.parameters != nullptr
                            ? FIRELINE_TRY(ParameterValue(name, *how_.parameters))
                            : Value::String("");
    const std::string literal = FIRELINE_TRY(how_.literal(KeepingOffset(value, at_ - 1)));
    return literal.starts_with('-') ? " (" + literal + ") " : " " + literal + " ";
  }

  Result<std::string> RespellWord(const Token& word) {
    const std::size_t at = at_ - 1;
    if (word.IsWord(kPrimaryTable)) return " " + how_.name(word.text);
    if (tokens_.Is(at - 1, {".", "as"})) return word.text;
    // The brackets are empty, or hold a precision.
    const std::size_t closing = tokens_.Is(at_ + 1, Token::Kind::kNumber) ? at_ + 2 : at_ + 1;
    const bool is_call = tokens_.Is(at_, {"("}) && tokens_.Is(closing, {")"});
    if (!tokens_.Is(at, {"current_timestamp", "localtimestamp", "current_date"}) &&
        !(is_call && tokens_.Is(at, {"now", "today", "curdate"}))) {
      return word.text;
    }
    if (is_call) at_ = closing + 1;
    const Value clock = tokens_.Is(at, {"current_timestamp", "localtimestamp", "now"})
                            ? Value::Integer(how_.now, TypeId::kTimestamp)
                            : Value::Integer(FloorDivide(how_.now, kMicrosPerDay), TypeId::kDate);
    return FIRELINE_TRY(how_.literal(clock)) + " ";
  }

  /// A literal must never land inside something that the engine takes for a comment or a string.
  std::string RespellSymbol(const Token& symbol) {
    if (symbol.IsSymbol("/*+") && how_.to != Lexicon::kSpark) {
      while (at_ < tokens_.size() && !tokens_.Is(at_ - 1, {"*/"})) ++at_;
      return " ";
    }
    return symbol.IsSymbol("$") ? "$ " : symbol.text;
  }

  std::string_view sql_;
  const TokenOutline& tokens_;
  const Respelling& how_;
  std::size_t at_ = 0;  ///< The token after the one being respelt.
};

}  // namespace

Result<std::string> RespellQuery(std::string_view sql, const Respelling& respelling) {
  const TokenOutline tokens(FIRELINE_TRY(TokenizeStatement(sql, respelling.from)));
  if (tokens.size() == 0) return EvaluationError("the query is empty");
  std::string query = FIRELINE_TRY(Respeller(sql, tokens, respelling).Run());
  FIRELINE_TRY(CheckReadOnly(query, respelling.to));
  if (KindOfStatement(query, respelling.to) != StatementKind::kQuery) {
    return Fail(ErrorKind::kRefused, "only a query can stand here, not SHOW, DESCRIBE or EXPLAIN");
  }
  if (!tokens.IsBalanced()) return EvaluationError("the brackets of the query do not pair up");
  return query;
}

}  // namespace fireline
