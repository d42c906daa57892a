#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "expr/lexer.h"

namespace fireline::gx {

/// Steps through one of the small Python-like languages that expectations embed.
class TokenReader {
 public:
  static constexpr int kDeepest = 100;

  static Result<TokenReader> Of(std::string_view text) {
    return TokenReader(FIRELINE_TRY(Tokenize(text)));
  }

  explicit TokenReader(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  [[nodiscard]] bool AtEnd() const { return at_ == tokens_.size(); }
  [[nodiscard]] bool Sees(Token::Kind kind) const { return !AtEnd() && tokens_[at_].kind == kind; }
  /// For a symbol or a word.
  [[nodiscard]] bool Sees(std::string_view text, std::size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() &&
           (tokens_[at_ + ahead].IsSymbol(text) || tokens_[at_ + ahead].IsWord(text));
  }

  bool Take(std::string_view text) {
    const bool seen = Sees(text);
    at_ += seen ? 1 : 0;
    return seen;
  }
  Result<std::string> Take(Token::Kind kind) {
    if (!Sees(kind)) return Unexpected();
    return tokens_[at_++].text;
  }
  Status Expect(std::string_view text) { return Take(text) ? Status{} : Unexpected(); }
  [[nodiscard]] Status ExpectEnd() const { return AtEnd() ? Status{} : Unexpected(); }

  [[nodiscard]] std::unexpected<Error> Unexpected() const {
    if (AtEnd()) return EvaluationError("it ends too soon");
    return EvaluationError("unexpected {} at character {}", Quoted(tokens_[at_].text),
                           tokens_[at_].offset + 1);
  }
  static Status CheckDepth(int depth) {
    return depth <= kDeepest ? Status{} : EvaluationError("it is nested over {} deep", kDeepest);
  }

 private:
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
};

}  // namespace fireline::gx
