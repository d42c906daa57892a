#include <algorithm>
#include <array>

#include "core/text.h"
#include "expr/lexer.h"
#include "expr/token_outline.h"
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

/// The places where a `WITH` has taken the object's name for a query of its own.
std::vector<bool> ShadowedPlaces(const TokenOutline& tokens, const YamlNode& object) {
  std::vector<bool> shadowed(tokens.size());
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens.Is(i - 1, {"with", "recursive", ","}) || !NamesObject(tokens[i], object)) continue;
    const std::size_t as = tokens.Is(i + 1, {"("}) ? tokens.After(i + 1) : i + 1;
    const std::size_t body = as + (tokens.Is(as + 1, {"materialized"}) ? 2 : 1);
    if (!tokens.Is(as, {"as"}) || !tokens.Is(body, {"("})) continue;
    std::size_t end = body;
    while (end < tokens.size() && !tokens.Is(end, {")"})) end = tokens.After(end);
    for (std::size_t at = tokens.Is(i - 1, {"recursive"}) ? body : tokens.After(body); at < end;
         ++at)
      shadowed[at] = true;
  }
  return shadowed;
}

/// To most databases text in double quotes is a name, where `custom_sql` would take it for a
/// string. In another case than a property's it could be meant as either.
Result<bool> QuotesProperty(const Token& token, const YamlNode& object) {
  if (PropertyNamed(object, token.text) != nullptr) return true;
  const YamlNode* properties = Given(object, "properties");
  if (properties == nullptr) return false;
  for (const YamlNode& property : properties->items) {
    const std::string name = StoredName(property);
    if (EqualsIgnoreCase(name, token.text) ||
        EqualsIgnoreCase(TextAt(property, "name"), token.text)) {
      return EvaluationError("\"{}\" may be a string or a column; write '{}' or \"{}\"",
                             Printable(token.text), Printable(token.text), Printable(name));
    }
  }
  return false;
}

/// The places where a table's name would start.
std::vector<bool> StartsOfTables(const TokenOutline& tokens) {
  std::vector<bool> starts(tokens.size() + 1);
  std::vector<bool> in_from = {false};  // For each open bracket.
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.Is(i, {"("})) in_from.push_back(false);
    if (tokens.Is(i, {")"}) && in_from.size() > 1) in_from.pop_back();
    if (tokens.Is(i, {"from", "select", "where", "group", "order", "window"}))
      in_from.back() = tokens.Is(i, {"from"}) && !tokens.Is(i - 1, {"distinct"});
    starts[i + 1] = in_from.back() && tokens.Is(i, {"from", "join", ","});
  }
  return starts;
}

}  // namespace

Result<std::string> QueryOnSource(const Element& element, const std::string& query) {
  const std::vector<Token> tokens = WithPlaceholders(FIRELINE_TRY(Tokenize(query)), query);
  const TokenOutline outline(tokens);
  const std::vector<bool> starts_table = StartsOfTables(outline);
  const std::vector<bool> shadowed = ShadowedPlaces(outline, element.object);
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
    const bool is_table = starts_table[i];
    if (IsPlaceholder(tokens[last], kObjectPlaceholders) ||
        (is_table && (last > i || !shadowed[i]) && NamesObject(tokens[last], element.object))) {
      replace(token, tokens[last], "primary");
      i = last;
    } else if (IsPlaceholder(token, kObjectPlaceholders) ||
               (last > i && !is_table && !shadowed[i] && NamesObject(token, element.object) &&
                PropertyNamed(element.object, token.text) == nullptr)) {
      replace(token, token, "primary");
    } else if (IsPlaceholder(token, kPropertyPlaceholders)) {
      if (element.path.names.empty())
        return EvaluationError("{{{}}} is for the rules of a property, not of an object",
                               token.text);
      replace(token, token, element.path.AsSql());
    } else if (query[token.offset] == '"' &&
               (outline.Is(i - 1, {"as"}) || FIRELINE_TRY(QuotesProperty(token, element.object)))) {
      replace(token, token, Path{{token.text}}.AsSql());
    }
  }
  return sql.append(query, copied);
}

}  // namespace fireline::odcs
