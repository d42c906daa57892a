#include "formats/dqdl/lexer.h"

#include <algorithm>

#include "core/text.h"
#include "core/utf8.h"

namespace fireline::dqdl {
namespace {

bool IsNumberWord(std::string_view word) {
  return IsDigit(word.front()) && IsDigit(word.back()) && std::ranges::count(word, '.') <= 1 &&
         word.find_first_not_of("0123456789.") == std::string_view::npos;
}

Result<Token> ReadString(const Document& document, std::size_t offset) {
  const std::string_view rest = document.text.substr(offset);
  for (std::size_t i = 1; i < rest.size(); i += rest[i] == '\\' ? 2 : 1) {
    if (rest[i] == '"') return Token{Token::Kind::kString, rest.substr(0, i + 1), offset};
  }
  return document.ErrorAt(offset, "this string has no closing quote");
}

Result<Token> ReadToken(const Document& document, std::size_t offset) {
  using enum Token::Kind;
  const std::string_view rest = document.text.substr(offset);
  const auto token = [&](Token::Kind kind, std::size_t size) {
    return Token{kind, rest.substr(0, size), offset};
  };
  if (const std::string_view word = LeadingWord(rest); !word.empty())
    return token(IsNumberWord(word) ? kNumber : kWord, word.size());
  if (rest.starts_with('"')) return ReadString(document, offset);
  if (rest.starts_with("${") && rest.contains('}')) return token(kParameter, rest.find('}') + 1);
  if (rest.starts_with('$')) return token(kVariable, LeadingWord(rest.substr(1)).size() + 1);
  if (rest.starts_with(">=") || rest.starts_with("<=") || rest.starts_with("!="))
    return token(kSymbol, 2);
  if (std::string_view("[](){},:=<>+-*/").contains(rest.front())) return token(kSymbol, 1);
  const std::string_view character = rest.substr(0, NextCharacter(rest, 0));
  if (std::string_view("'“”‘’").contains(character))
    return document.ErrorAt(offset, "a string needs plain double quotes, not {}", character);
  if (character == "\u00a0")
    return document.ErrorAt(offset, "this is a no-break space; DQDL needs plain spaces");
  return document.ErrorAt(offset, "unexpected character {}", Quoted(character));
}

}  // namespace

std::string_view SkipSpace(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    if (!text.starts_with('#')) return text;
    text.remove_prefix(std::min(text.size(), text.find_first_of("\r\n")));
  }
}

std::string_view LeadingWord(std::string_view text) {
  const auto is_part = [](char c) { return IsAsciiWordByte(c) || c == '.'; };
  return {text.begin(), std::ranges::find_if_not(text, is_part)};
}

Result<std::vector<Token>> Tokenise(const Document& document) {
  const std::string_view text = document.text;
  if (const std::size_t bad = std::min(ValidUtf8Prefix(text), text.find('\0')); bad < text.size())
    return document.ErrorAt(bad, "this is not UTF-8 text; save the suite as UTF-8");
  std::vector<Token> tokens;
  for (std::string_view rest = SkipSpace(text); !rest.empty();) {
    tokens.push_back(FIRELINE_TRY(ReadToken(document, text.size() - rest.size())));
    rest = SkipSpace(rest.substr(tokens.back().text.size()));
  }
  tokens.push_back({.offset = text.size()});
  return tokens;
}

std::string SpellTokens(std::span<const Token> tokens) {
  std::string text;
  std::size_t end = 0;
  for (const Token& token : tokens) {
    if (!text.empty() && token.offset > end) text += ' ';
    // A query may run over several lines, however they were saved.
    for (std::string_view rest = token.text; !rest.empty();) {
      const std::size_t line = std::min(rest.size(), rest.find_first_of("\r\n"));
      text += rest.substr(0, line);
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n", line)));
      if (!rest.empty()) text += ' ';
    }
    end = token.offset + token.text.size();
  }
  return text;
}

}  // namespace fireline::dqdl
