#include "formats/dqdl/token_reader.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "formats/suite_loader.h"

namespace fireline::dqdl {
namespace {

constexpr int kDeepestBrackets = 64;

std::string WithoutEscapes(std::string_view spelling) {
  std::string text;
  for (std::size_t i = 0; i < spelling.size(); ++i) {
    if (spelling.substr(i).starts_with(R"(\")") || spelling.substr(i).starts_with(R"(\\)")) ++i;
    text += spelling[i];
  }
  return text;
}

}  // namespace

std::string TokenReader::TextFrom(std::size_t position) const {
  return SpellTokens(tokens_.subspan(position, position_ - position));
}

const Token& TokenReader::Peek(std::size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

bool TokenReader::At(std::string_view text, std::size_t ahead) const {
  return EqualsIgnoreCase(Peek(ahead).text, text);
}

const Token& TokenReader::Next() {
  const Token& token = Peek();
  if (token.kind != Token::Kind::kEnd) ++position_;
  return token;
}

bool TokenReader::Take(std::string_view text) {
  if (!At(text)) return false;
  Next();
  return true;
}

Status TokenReader::Expect(std::string_view text) {
  if (Take(text)) return {};
  return Expected(Quoted(text));
}

std::unexpected<Error> TokenReader::Expected(std::string_view what) const {
  const Token& token = Peek();
  return document_.ErrorAt(
      token.offset, "expected {}, but found {}", what,
      token.kind == Token::Kind::kEnd ? "the end of the file" : Quoted(token.text));
}

Status TokenReader::Open() {
  if (++depth_ > kDeepestBrackets)
    return document_.ErrorAt(Peek().offset, "brackets are nested more than {} deep",
                             kDeepestBrackets);
  return Expect("(");
}

Status TokenReader::Close() {
  --depth_;
  return Expect(")");
}

Result<Operand> TokenReader::TakeString(std::string_view what) {
  const Token& token = Peek();
  if (token.kind != Token::Kind::kString && token.kind != Token::Kind::kParameter)
    return Expected(what);
  Next();
  const std::string spelling = ReplaceAll(
      token.kind == Token::Kind::kString ? token.text.substr(1, token.text.size() - 2) : token.text,
      "\r\n", "\n");
  return Operand{Operand::Kind::kText, token.offset, WithoutEscapes(spelling), spelling};
}

Result<std::vector<Operand>> TokenReader::TakeVariable() {
  const Token& token = Next();
  const auto found = variables_.find(token.text.substr(1));
  if (found == variables_.end())
    return document_.ErrorAt(token.offset, "the variable {} is not defined", Quoted(token.text));
  for (const Operand& value : found->second) expanded_bytes_ += value.text.size() + 4;
  if (expanded_bytes_ > kMaxSuiteBytes) {
    return document_.ErrorAt(token.offset, "with its variables filled in, the suite is over {} MiB",
                             kMaxSuiteBytes >> 20);
  }
  return found->second;
}

Status TokenReader::Define(const Token& name, std::vector<Operand> values) {
  if (variables_.emplace(name.text, std::move(values)).second) return {};
  return document_.ErrorAt(name.offset, "the variable {} is defined twice", Quoted(name.text));
}

}  // namespace fireline::dqdl
