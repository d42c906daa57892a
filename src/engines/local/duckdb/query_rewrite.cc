#include "engines/local/duckdb/query_rewrite.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/duckdb/connection.h"
#include "expr/lexer.h"

namespace fireline {
namespace {

constexpr auto kQueryOpeners =
    std::to_array<std::string_view>({"select", "with", "from", "values"});

/// Every literal and name is written with a space before it, so that it cannot join the token
/// before it into a form that only DuckDB has, such as `e'…'`.
class QueryRewriter {
 public:
  QueryRewriter(std::span<const Token> tokens, const QueryOptions* options)
      : tokens_(tokens), options_(options) {}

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
  Result<std::string> Respell(const Token& token) {
    switch (token.kind) {
      case Token::Kind::kQuotedName:
        if (token.text.contains('\0')) return EvaluationError("a name holds a zero byte");
        return " " + QuoteDuckDbName(token.text);
      case Token::Kind::kString:
        return " " + QuoteDuckDbString(FIRELINE_TRY(JoinStrings(token)));
      case Token::Kind::kParameter:
        return " " + FIRELINE_TRY(ParameterLiteral(token.text)) + " ";
      case Token::Kind::kWord:
        return RespellWord(token);
      default:
        return RespellSymbol(token);
    }
  }

  /// Spark reads strings that follow one another as one.
  Result<std::string> JoinStrings(const Token& first) {
    std::string text = first.text;
    for (; at_ < tokens_.size() && tokens_[at_].kind == Token::Kind::kString; ++at_) {
      text += tokens_[at_].text;
    }
    return options_ != nullptr ? FillParameters(text, options_->parameters) : text;
  }

  [[nodiscard]] Result<std::string> ParameterLiteral(std::string_view name) const {
    if (options_ == nullptr) return "''";
    const Value value = FIRELINE_TRY(ParameterValue(name, options_->parameters));
    const std::string text = value.ToString();
    if (value.type().id() == TypeId::kString) return QuoteDuckDbString(text);
    return text.starts_with('-') ? "(" + text + ")" : text;
  }

  std::string RespellWord(const Token& word) {
    if (word.IsWord(kPrimaryTable)) return " " + QuoteDuckDbName(kPrimaryTable);
    if (at_ > 1 && tokens_[at_ - 2].IsSymbol(".")) return word.text;
    const std::string now = fmt::format("make_timestamp({})", options_ ? options_->now : 0);
    if (word.IsWord("current_timestamp") || word.IsWord("current_date")) {
      SkipSymbols("(", ")");
    } else if (!(word.IsWord("now") || word.IsWord("today")) || !SkipSymbols("(", ")")) {
      return word.text;
    }
    const bool is_date = word.IsWord("current_date") || word.IsWord("today");
    return is_date ? fmt::format("CAST({} AS DATE)", now) : now;
  }

  /// A literal must never land inside something that DuckDB takes for a comment or a string.
  Result<std::string> RespellSymbol(const Token& symbol) {
    if (symbol.IsSymbol("/*+")) {
      while (at_ < tokens_.size() && !SkipSymbols("*", "/")) ++at_;
      return " ";
    }
    if (symbol.text.contains('\0')) return EvaluationError("the query holds a zero byte");
    return symbol.IsSymbol("$") ? "$ " : symbol.text;
  }

  bool SkipSymbols(std::string_view first, std::string_view second) {
    const bool found = at_ + 1 < tokens_.size() && tokens_[at_].IsSymbol(first) &&
                       tokens_[at_ + 1].IsSymbol(second);
    if (found) at_ += 2;
    return found;
  }

  std::span<const Token> tokens_;
  const QueryOptions* options_;
  std::size_t at_ = 0;  ///< The token after the one being respelt.
};

}  // namespace

Result<std::string> RewriteForDuckDb(std::string_view sql, const QueryOptions* options) {
  std::vector<Token> tokens = FIRELINE_TRY(Tokenize(sql));
  while (!tokens.empty() && tokens.back().IsSymbol(";")) tokens.pop_back();
  const auto opener =
      std::ranges::find_if(tokens, [](const Token& token) { return !token.IsSymbol("("); });
  if (opener == tokens.end()) return EvaluationError("the query is empty");
  if (std::ranges::none_of(kQueryOpeners, [&](auto word) { return opener->IsWord(word); })) {
    return Fail(ErrorKind::kRefused, "custom SQL must be a query, and this begins with {}",
                Quoted(opener->text));
  }
  if (std::ranges::any_of(tokens, [](const Token& token) { return token.IsSymbol(";"); })) {
    return Fail(ErrorKind::kRefused, "custom SQL must be one statement");
  }
  return QueryRewriter(tokens, options).Run();
}

}  // namespace fireline
