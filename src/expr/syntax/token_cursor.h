#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "expr/lexer.h"
#include "fireline/error.h"

namespace fireline {

/// How deep brackets, calls, prefix operators and types may nest.
inline constexpr int kMaxNesting = 200;

/// A position in a list of tokens. Past the end it sees a symbol with no text.
class TokenCursor {
 public:
  /// `sql` must outlive the cursor.
  static Result<TokenCursor> Over(std::string_view sql);

  [[nodiscard]] bool AtEnd() const { return next_ >= tokens_.size(); }
  [[nodiscard]] const Token& Peek(std::size_t ahead = 0) const {
    return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : end_;
  }
  /// Whether a token is this keyword or symbol.
  [[nodiscard]] bool Sees(std::string_view text, std::size_t ahead = 0) const {
    return Peek(ahead).IsWord(text) || Peek(ahead).IsSymbol(text);
  }

  const Token& Take() { return AtEnd() ? end_ : tokens_[next_++]; }
  /// Takes the keyword or symbol if it is next.
  bool Accept(std::string_view text);
  Status Expect(std::string_view text);
  /// Takes one `>`, which in `array<array<int>>` is only a part of a token.
  Status ExpectClosingAngle();
  Result<std::string> TakeName();

  /// A syntax error at the next token.
  [[nodiscard]] std::unexpected<Error> Expected(std::string_view what) const;

 private:
  std::string_view sql_;
  std::vector<Token> tokens_;
  Token end_;
  std::size_t next_ = 0;
};

}  // namespace fireline
