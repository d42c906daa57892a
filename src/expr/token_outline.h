#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "expr/lexer.h"

namespace fireline {

/// A statement's tokens, with its round brackets paired. Any position may be asked about: one that
/// is outside the statement matches nothing.
class TokenOutline {
 public:
  explicit TokenOutline(std::vector<Token> tokens);

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  /// Needs a position inside the statement.
  [[nodiscard]] const Token& operator[](std::size_t at) const { return tokens_[at]; }

  [[nodiscard]] bool Is(std::size_t at, Token::Kind kind) const {
    return at < size() && tokens_[at].kind == kind;
  }
  /// Whether the token is one of these symbols or lower-case keywords.
  [[nodiscard]] bool Is(std::size_t at, std::initializer_list<std::string_view> spellings) const;
  /// A word's, quoted name's or string's text in lower case; empty for any other token.
  [[nodiscard]] std::string_view Name(std::size_t at) const;

  /// The position after a token, or after the whole group if the token opens a bracket.
  [[nodiscard]] std::size_t After(std::size_t at) const { return at < size() ? after_[at] : at; }
  [[nodiscard]] bool IsBalanced() const { return is_balanced_; }

 private:
  std::vector<Token> tokens_;
  std::vector<std::string> names_;
  std::vector<std::size_t> after_;
  bool is_balanced_ = true;
};

}  // namespace fireline
