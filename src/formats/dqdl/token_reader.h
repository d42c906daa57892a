#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/dqdl/lexer.h"
#include "formats/dqdl/syntax.h"

namespace fireline::dqdl {

/// Steps through the tokens for the parsers of rules and of comparisons. Keywords ignore case.
class TokenReader {
 public:
  TokenReader(const Document& document, std::span<const Token> tokens)
      : document_(document), tokens_(tokens) {}

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::string TextFrom(std::size_t position) const;

  [[nodiscard]] const Token& Peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool At(std::string_view text, std::size_t ahead = 0) const;
  const Token& Next();
  bool Take(std::string_view text);
  Status Expect(std::string_view text);
  [[nodiscard]] std::unexpected<Error> Expected(std::string_view what) const;

  /// Steps over a round bracket, within the limit on nesting.
  Status Open();
  Status Close();

  Result<Operand> TakeString(std::string_view what);
  /// The values of the `$name` that comes next.
  Result<std::vector<Operand>> TakeVariable();
  Status Define(const Token& name, std::vector<Operand> values);

 private:
  const Document& document_;
  std::span<const Token> tokens_;
  std::size_t position_ = 0;
  int depth_ = 0;
  std::map<std::string_view, std::vector<Operand>> variables_;
  std::size_t expanded_bytes_ = 0;
};

/// None if the next token starts no comparison.
Result<std::optional<Comparison>> ParseComparison(TokenReader& reader);

/// One operand, a variable, or a list of those in square brackets.
Result<std::vector<Operand>> ParseOperands(TokenReader& reader);

}  // namespace fireline::dqdl
