#include "expr/token_outline.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace fireline {
namespace {

/// Java makes a dotless i and a long s into I and S, so a server takes `ınſert` for INSERT.
std::string FoldedName(const Token& token) {
  using enum Token::Kind;
  if (token.kind != kWord && token.kind != kQuotedName && token.kind != kString) return "";
  return ReplaceAll(ReplaceAll(AsciiLower(token.text), "\u0131", "i"), "\u017F", "s");
}

}  // namespace

TokenOutline::TokenOutline(std::vector<Token> tokens) : tokens_(std::move(tokens)) {
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < size(); ++at) {
    const bool opens = tokens_[at].IsSymbol("(");
    names_.push_back(FoldedName(tokens_[at]));
    after_.push_back(opens ? size() : at + 1);
    if (opens) open.push_back(at);
    if (!tokens_[at].IsSymbol(")")) continue;
    if (open.empty()) {
      is_balanced_ = false;
    } else {
      after_[open.back()] = at + 1;
      open.pop_back();
    }
  }
  is_balanced_ &= open.empty();
}

bool TokenOutline::Is(std::size_t at, std::initializer_list<std::string_view> spellings) const {
  if (Is(at, Token::Kind::kSymbol)) return std::ranges::contains(spellings, tokens_[at].text);
  return Is(at, Token::Kind::kWord) && std::ranges::contains(spellings, names_[at]);
}

std::string_view TokenOutline::Name(std::size_t at) const {
  return at < size() ? names_[at] : std::string_view();
}

}  // namespace fireline
