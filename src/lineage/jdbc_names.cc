#include "lineage/jdbc_names.h"

#include <algorithm>
#include <map>

#include "core/text.h"
#include "expr/token_outline.h"

namespace fireline::lineage {
namespace {

TokenOutline OutlineOfJdbcSource(std::string_view source) {
  return TokenOutline(Tokenize(source).value_or({}));
}

/// The dotted name at `at`, which it moves past.
std::string DottedName(const TokenOutline& tokens, std::size_t& at) {
  std::string name;
  while (tokens.Is(at, Token::Kind::kWord) || tokens.Is(at, Token::Kind::kQuotedName)) {
    name += tokens[at++].text;
    if (!tokens.Is(at, {"."})) break;
    name += tokens[at++].text;
  }
  return name;
}

}  // namespace

JdbcName NameOfJdbcTable(std::string_view url, const std::string& table) {
  static const std::map<std::string, std::string> platforms = {
      {"awsathena", "athena"}, {"postgresql", "postgres"}, {"sqlserver", "mssql"}};
  url.remove_prefix(std::min(url.size(), std::string_view("jdbc:").size()));
  const std::string scheme = AsciiLower(url.substr(0, url.find(':')));
  JdbcName named{platforms.contains(scheme) ? platforms.at(scheme) : scheme};
  named.space = named.platform;
  if (const std::size_t host = url.find("//"); host != std::string_view::npos) {
    url.remove_prefix(host + 2);
    const std::string_view address = url.substr(0, url.find_first_of("/;"));
    named.space += "://" + std::string(address);
    url.remove_prefix(address.size());
  }
  const std::string database(url.substr(url.find_last_of("/:=") + 1));
  // Without schemas, a name of two parts is already whole.
  const bool has_schemas = scheme != "mysql" && scheme != "mariadb" && scheme != "clickhouse";
  const bool is_whole = std::ranges::count(table, '.') >= (has_schemas ? 2 : 1);
  named.name = is_whole || database.empty() ? table : database + '.' + table;
  return named;
}

bool IsJdbcTable(std::string_view source) {
  const TokenOutline tokens = OutlineOfJdbcSource(source);
  std::size_t at = 0;
  return !DottedName(tokens, at).empty() && at == tokens.size();
}

std::vector<std::string> TablesOfJdbcSource(const std::string& source) {
  const TokenOutline tokens = OutlineOfJdbcSource(source);
  std::size_t first = 0;
  if (IsJdbcTable(source)) return {DottedName(tokens, first)};
  std::vector<std::string> tables;
  std::vector<std::string> defined;
  for (std::size_t at = 0; at < tokens.size();) {
    if (tokens.Is(at + 1, {"as"}) && tokens.Is(at + 2, {"("})) defined.push_back(tokens[at].text);
    if (tokens.Is(at, {"extract", "substring", "trim"})) at = tokens.After(at + 1) - 1;
    if (!tokens.Is(at++, {"from", "join"})) continue;
    const std::string table = DottedName(tokens, at);
    if (!table.empty() && !std::ranges::contains(defined, table)) tables.push_back(table);
  }
  return tables;
}

}  // namespace fireline::lineage
