#include "engines/sql/print/names.h"

#include <algorithm>
#include <vector>

#include <fmt/ranges.h>

#include "core/text.h"
#include "core/text_cursor.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"
#include "expr/quoting.h"

namespace fireline {
namespace sql_print {
namespace {

using enum TypeId;

constexpr std::string_view kBeforeColumn = "CAST(";
constexpr std::string_view kAfterZonedColumn = " AT TIME ZONE 'UTC' AS timestamp(6))";
constexpr std::string_view kAfterZonelessColumn = " AS timestamp_ltz)";

std::optional<std::string_view> ColumnBefore(std::string_view suffix, std::string_view sql) {
  if (!sql.starts_with(kBeforeColumn) || !sql.ends_with(suffix)) return {};
  sql.remove_prefix(kBeforeColumn.size());
  sql.remove_suffix(suffix.size());
  return sql;
}

std::string ChildrenSql(const Type& type, Dialect dialect) {
  std::vector<std::string> children;
  for (const Field& child : type.children()) {
    const bool is_named = type.id() == kStruct && !child.name.empty();
    children.push_back((is_named ? NameSql(child.name, dialect) + ' ' : "") +
                       TypeSql(child.type, dialect));
  }
  return fmt::to_string(fmt::join(children, ", "));
}

std::string SparkType(const Type& type) {
  if (type.id() == kInterval) return "interval day to second";
  if (type.id() == kMonthInterval) return "interval year to month";
  if (!type.IsNested()) return type.ToString();
  const std::string_view kind = type.id() == kArray ? "array"
                                : type.id() == kMap ? "map"
                                                    : "struct";
  return fmt::format("{}<{}>", kind, ChildrenSql(type, Dialect::kSpark));
}

std::string TrinoType(const Type& type) {
  switch (type.id()) {
    case kNull:
      return "unknown";
    case kInt:
      return "integer";
    case kFloat:
      return "real";
    case kString:
      return "varchar";
    case kBinary:
      return "varbinary";
    case kTimestamp:
      return "timestamp(6)";
    case kArray:
      return "array(" + ChildrenSql(type, Dialect::kTrino) + ")";
    case kMap:
      return "map(" + ChildrenSql(type, Dialect::kTrino) + ")";
    case kStruct:
      return "row(" + ChildrenSql(type, Dialect::kTrino) + ")";
    default:
      return SparkType(type);
  }
}

std::string SparkColumn(const std::string& name, const Type& type, std::string_view native,
                        bool utc) {
  if (native == "timestamp_ntz") {
    return utc ? fmt::format("{}{}{}", kBeforeColumn, name, kAfterZonelessColumn)
               : fmt::format("CAST(CAST({} AS string) || 'Z' AS timestamp)", name);
  }
  const bool is_text = native.starts_with("string") || native.starts_with("char") ||
                       native.starts_with("varchar") || native.empty();
  const bool needs_cast = type.id() == kString ? !is_text : native.contains("timestamp_ntz");
  return needs_cast ? fmt::format("CAST({} AS {})", name, SparkType(type)) : name;
}

std::string TrinoTimestampColumn(const std::string& name, std::string_view native) {
  const bool is_zoned = native.ends_with("with time zone");
  TextCursor spelling(native);
  if (spelling.Take("timestamp(") && spelling.TakeNumber(1, 2) > 6) {
    // A cast would round the digits that the other engines drop.
    return fmt::format(R"(CAST(regexp_extract(CAST({}{} AS varchar), '.*\.\d{{6}}') AS {}))", name,
                       is_zoned ? " AT TIME ZONE 'UTC'" : "", TrinoType(kTimestamp));
  }
  return is_zoned ? fmt::format("{}{}{}", kBeforeColumn, name, kAfterZonedColumn) : name;
}

std::string TrinoColumn(const std::string& name, const Type& type, std::string_view native) {
  if (type.id() == kTimestamp) return TrinoTimestampColumn(name, native);
  if (native == "json") return fmt::format("json_format({})", name);
  // Its padding must not count in a comparison, as it does not on Spark.
  if (native.starts_with("char(")) return fmt::format("rtrim(CAST({} AS varchar), ' ')", name);
  bool needs_cast = type.id() == kString && !native.starts_with("varchar") && !native.empty();
  if (type.IsNested()) {
    needs_cast = std::ranges::any_of(
        std::initializer_list<std::string_view>{"(char(", " char(", "uuid", "ipaddress", "time("},
        [&](std::string_view foreign) { return native.contains(foreign); });
  }
  return needs_cast ? fmt::format("CAST({} AS {})", name, TrinoType(type)) : name;
}

}  // namespace

std::optional<std::string_view> ZonedColumnIn(std::string_view sql) {
  return ColumnBefore(kAfterZonedColumn, sql);
}

std::optional<std::string_view> ZonelessColumnIn(std::string_view sql) {
  return ColumnBefore(kAfterZonelessColumn, sql);
}

}  // namespace sql_print

std::string NameSql(std::string_view name, Dialect dialect) {
  if (dialect == Dialect::kTrino) return '"' + ReplaceAll(name, "\"", "\"\"") + '"';
  // Spark replaces `${name}` before it parses, and a name has no escapes. It does so only once,
  // so a variable that is not set can keep the two characters apart until then.
  return '`' + ReplaceAll(ReplaceAll(name, "`", "``"), "${", "$${fireline.unset}{") + '`';
}

std::string TypeSql(const Type& type, Dialect dialect) {
  return dialect == Dialect::kSpark ? sql_print::SparkType(type) : sql_print::TrinoType(type);
}

std::string ColumnSql(const ResultColumn& column, const SessionSettings& settings) {
  std::string name = NameSql(column.name, settings.dialect);
  if (settings.dialect == Dialect::kSpark && column.name.contains("${")) {
    // A reference, unlike other names, can be a string, so it needs no variable to trip the guard.
    const std::string quoted = InBackticks(column.name);
    name = fmt::format("IDENTIFIER({})", sql_print::TextSql(quoted, Dialect::kSpark));
  }
  const std::string native = AsciiLower(column.native_type);
  if (native.starts_with("string collate ")) return fmt::format("collate({}, 'UTF8_BINARY')", name);
  return settings.dialect == Dialect::kSpark
             ? sql_print::SparkColumn(name, column.type, native, settings.utc)
             : sql_print::TrinoColumn(name, column.type, native);
}

}  // namespace fireline
