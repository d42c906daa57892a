#include <algorithm>
#include <array>

#include "core/text.h"
#include "expr/lexer.h"
#include "formats/odcs/element.h"

namespace fireline::odcs {
namespace {

constexpr std::array<std::string_view, 3> kObjectPlaceholders = {"object", "table", "model"};
constexpr std::array<std::string_view, 3> kPropertyPlaceholders = {"property", "column", "field"};

/// Makes a `kParameter` token, as `${object}` is, of `{object}` and of either one in quotes.
std::vector<Token> WithPlaceholders(std::span<const Token> tokens, std::string_view query) {
  std::vector<Token> joined;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    Token token = tokens[i];
    const bool in_braces =
        token.IsSymbol("{") && i + 2 < tokens.size() && tokens[i + 2].IsSymbol("}");
    std::string_view name = in_braces ? tokens[i + 1].text : token.text;
    const bool in_quotes = std::string_view("\"`").contains(query[token.offset]) &&
                           name.ends_with('}') && (name.starts_with('{') || name.starts_with("${"));
    if (in_quotes) name = name.substr(name.find('{') + 1, name.size() - name.find('{') - 2);
    const bool is_known = std::ranges::contains(kObjectPlaceholders, name) ||
                          std::ranges::contains(kPropertyPlaceholders, name) || name == "schema";
    if ((in_braces || in_quotes) && is_known) {
      if (in_braces) i += 2;
      token = {Token::Kind::kParameter, std::string(name), token.offset,
               tokens[i].offset + tokens[i].length - token.offset};
    }
    joined.push_back(std::move(token));
  }
  return joined;
}

bool IsPlaceholder(const Token& token, std::span<const std::string_view> names) {
  return token.kind == Token::Kind::kParameter && std::ranges::contains(names, token.text);
}

bool NamesObject(const Token& token, const YamlNode& object) {
  const std::string stored = StoredName(object);
  return EqualsIgnoreCase(token.text, TextAt(object, "name")) ||
         EqualsIgnoreCase(token.text, stored.substr(stored.rfind('.') + 1));
}

}  // namespace

Result<std::string> QueryOnSource(const Element& element, const std::string& query) {
  const std::vector<Token> tokens = WithPlaceholders(FIRELINE_TRY(Tokenize(query)), query);
  const auto has_dot_after = [&](std::size_t i) {
    return i + 2 < tokens.size() && tokens[i + 1].IsSymbol(".");
  };
  std::string sql;
  std::size_t copied = 0;
  const auto replace = [&](const Token& first, const Token& last, std::string_view text) {
    sql.append(query, copied, first.offset - copied).append(text);
    copied = last.offset + last.length;
  };
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    // The last part of `catalog.schema.table`.
    std::size_t last = i;
    while (has_dot_after(last)) last += 2;
    const bool is_table = i > 0 && (tokens[i - 1].IsWord("from") || tokens[i - 1].IsWord("join"));
    if (IsPlaceholder(tokens[last], kObjectPlaceholders) ||
        (is_table && NamesObject(tokens[last], element.object))) {
      replace(token, tokens[last], "primary");
      i = last;
    } else if (IsPlaceholder(token, kObjectPlaceholders) ||
               (last > i && !is_table && NamesObject(token, element.object) &&
                PropertyNamed(element.object, token.text) == nullptr)) {
      replace(token, token, "primary");
    } else if (IsPlaceholder(token, kPropertyPlaceholders)) {
      if (element.path.names.empty())
        return EvaluationError("{{{}}} is for the rules of a property, not of an object",
                               token.text);
      replace(token, token, element.path.AsSql());
    } else if (query[token.offset] == '"' && PropertyNamed(element.object, token.text) != nullptr) {
      // To most databases this is a name, where `custom_sql` would take it for text.
      replace(token, token, Path{{token.text}}.AsSql());
    }
  }
  return sql.append(query, copied);
}

}  // namespace fireline::odcs
