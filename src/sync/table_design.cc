#include "sync/table_design.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "expr/token_outline.h"

namespace fireline::sync {
namespace {

/// ClickHouse quotes and comments as Spark does, but for a double quote, which makes a name.
Result<TokenOutline> OutlineOfClause(const std::string& sql, std::string_view flag) {
  const Result<std::vector<Token>> tokens = Tokenize(sql);
  const auto ends_statement = [](const Token& token) { return token.IsSymbol(";"); };
  if (!tokens || std::ranges::any_of(*tokens, ends_statement) ||
      !TokenOutline(*tokens).IsBalanced())
    return UsageError("{} has a semicolon, or an open quote or bracket: {}", flag, Quoted(sql));
  return TokenOutline(*tokens);
}

std::string TextBetween(const std::string& sql, const TokenOutline& tokens, std::size_t first,
                        std::size_t end) {
  const Token& last = tokens[end - 1];
  return sql.substr(tokens[first].offset, last.offset + last.length - tokens[first].offset);
}

std::vector<std::string> NamesBetween(const TokenOutline& tokens, std::size_t first,
                                      std::size_t end) {
  std::vector<std::string> names;
  for (std::size_t at = first; at < end; ++at) {
    if (!tokens.Is(at + 1, {"("})) names.push_back(tokens[at].text);
  }
  return names;
}

}  // namespace

std::string ClickHouseQuoted(std::string_view text, char quote) {
  const std::string mark(1, quote);
  return mark + ReplaceAll(ReplaceAll(text, "\\", "\\\\"), mark, '\\' + mark) + mark;
}

Result<TableDesign> TableDesign::Parse(const std::string& engine, const std::string& order_by) {
  TableDesign design;
  const TokenOutline words = FIRELINE_TRY(OutlineOfClause(engine, "--engine"));
  const std::size_t engine_end = words.Is(1, {"("}) ? words.After(1) : 1;
  if (!words.Is(0, Token::Kind::kWord) || words.size() != engine_end ||
      words[0].text.contains(':')) {
    return UsageError(
        "here --engine is a ClickHouse table engine, such as MergeTree or "
        "'ReplacingMergeTree(version)'; --remote names the Spark server");
  }
  design.engine_ = TextBetween(engine, words, 0, engine_end);
  design.engine_names_ = NamesBetween(words, 1, engine_end);

  const TokenOutline keys = FIRELINE_TRY(OutlineOfClause(order_by, "--order-by"));
  const std::size_t margin = keys.Is(0, {"("}) && keys.After(0) == keys.size() ? 1 : 0;
  const std::size_t end = keys.size() - margin;
  for (std::size_t first = margin; first < end;) {
    std::size_t at = first;
    while (at < end && !keys.Is(at, {","})) at = keys.After(at);
    if (at == first) return UsageError("--order-by has an empty key: {}", Quoted(order_by));
    design.keys_.push_back({TextBetween(order_by, keys, first, at), NamesBetween(keys, first, at)});
    first = at + 1;
  }
  return design;
}

bool TableDesign::IsEngineArgument(std::string_view column) const {
  return std::ranges::contains(engine_names_, column);
}

Status TableDesign::RequireKeyIfMerging() const {
  const std::string name = engine_.substr(0, engine_.find('('));
  const auto is_kind = [&](const char* kind) { return name.contains(kind); };
  static constexpr std::array kMerging = {"Replacing", "Summing", "Aggregating", "Collapsing",
                                          "Coalescing"};
  if (!keys_.empty() || std::ranges::none_of(kMerging, is_kind)) return {};
  return UsageError("{} merges the rows that share a key, so it needs --order-by", name);
}

std::string TableDesign::CreateTable(std::string_view table, std::span<const TargetColumn> columns,
                                     bool is_old_server) const {
  std::vector<std::string> declarations;
  for (const auto& [name, type, nullable] : columns) {
    declarations.push_back(ClickHouseQuoted(name, '`') + ' ' +
                           (nullable ? "Nullable(" + type + ')' : type));
  }
  std::string sql = fmt::format("CREATE TABLE IF NOT EXISTS {} ({}) ENGINE = {}", table,
                                fmt::join(declarations, ", "), engine_);
  if (keys_.empty()) return engine_.contains("MergeTree") ? sql + " ORDER BY tuple()" : sql;

  std::vector<std::string> keys;
  bool has_nullable_key = false;
  for (const Key& key : keys_) {
    const bool nullable = std::ranges::any_of(columns, [&](const TargetColumn& column) {
      return column.nullable && std::ranges::contains(key.names, column.name);
    });
    has_nullable_key |= nullable;
    keys.push_back(nullable && is_old_server ? "assumeNotNull(" + key.sql + ')' : key.sql);
  }
  return fmt::format("{} ORDER BY ({}){}", sql, fmt::join(keys, ", "),
                     has_nullable_key && !is_old_server ? " SETTINGS allow_nullable_key = 1" : "");
}

}  // namespace fireline::sync
