#include "engines/sql/embedded_query.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"
#include "expr/respelling.h"

namespace fireline {
namespace {

/// With no cast around it, so that `LIMIT ${n}` and `DATE '${day}'` parse.
Result<std::string> PlainLiteral(const Value& value, Dialect dialect) {
  if (const auto number = sql_print::BareNumberSql(value, dialect)) return *number;
  const bool is_text = value.type().id() == TypeId::kString &&
                       ValidUtf8Prefix(value.string()) == value.string().size();
  return is_text ? sql_print::TextSql(value.string(), dialect) : LiteralSql(value, dialect);
}

bool IsBareTableNameByte(unsigned char c) {
  return std::isalnum(c) != 0 || c >= 0x80 || c == '_' || c == '-' || c == '$';
}

/// Removes one part from the start of a name. Gives nothing if no part is there.
std::string TakeTableNamePart(std::string_view& name) {
  if (!name.starts_with('`') && !name.starts_with('"')) {
    const std::string part(name.begin(), std::ranges::find_if_not(name, IsBareTableNameByte));
    name.remove_prefix(part.size());
    return part;
  }
  const char quote = name.front();
  std::string part;
  while (name.starts_with(quote)) {
    const std::size_t end = name.find(quote, 1);
    if (end == std::string_view::npos) return "";
    part += name.substr(1, end);
    name.remove_prefix(end + 1);
  }
  part.pop_back();
  return part;
}

}  // namespace

Result<std::string> EmbedQuery(std::string_view sql, Dialect dialect, const Parameters& parameters,
                               std::int64_t now) {
  return RespellQuery(sql, {.from = LexiconOf(dialect),
                            .to = LexiconOf(dialect),
                            .parameters = &parameters,
                            .now = now,
                            .name = [=](std::string_view name) { return NameSql(name, dialect); },
                            .literal = [=](const Value& v) { return PlainLiteral(v, dialect); }});
}

Result<std::vector<std::string>> SplitTableName(std::string_view name) {
  std::vector<std::string> parts;
  for (std::string_view rest = TrimBlanks(name);; rest.remove_prefix(1)) {
    parts.push_back(TakeTableNamePart(rest));
    if (parts.back().empty()) break;
    if (rest.empty()) return parts;
    if (!rest.starts_with('.')) break;
  }
  return UsageError("{} is not a name such as orders, sales.orders or sales.`old orders`",
                    Quoted(name));
}

std::string TableNameSql(std::span<const std::string> parts, Dialect dialect) {
  std::string sql;
  for (const std::string& part : parts) sql += (sql.empty() ? "" : ".") + NameSql(part, dialect);
  return sql;
}

Result<std::string> TableNameSql(std::string_view name, Dialect dialect) {
  return TableNameSql(FIRELINE_TRY(SplitTableName(name)), dialect);
}

}  // namespace fireline
