#include "engines/sql/print/literals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/error.h"
#include "core/floating.h"
#include "core/text.h"
#include "core/utf8.h"
#include "engines/sql/print/printer.h"

namespace fireline {
namespace sql_print {
namespace {

using enum TypeId;

/// Control characters and line breaks, which would spoil the SQL for whoever reads or copies it.
bool IsInvisible(char32_t c) {
  return c < ' ' || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029;
}

std::string SparkText(std::u32string_view text) {
  std::string sql = "'";
  for (std::size_t i = 0; i < text.size(); ++i) {
    // Spark replaces `${name}` before it parses, even inside quotes.
    if (IsInvisible(text[i]) || text.substr(i).starts_with(U"${")) {
      sql += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(text[i]));
      continue;
    }
    if (text[i] == '\'' || text[i] == '\\') sql += '\\';
    AppendUtf8(text[i], sql);
  }
  return sql + '\'';
}

std::string TrinoText(std::u32string_view text) {
  const bool has_escapes = std::ranges::any_of(text, IsInvisible);
  std::string sql = has_escapes ? "U&'" : "'";
  for (const char32_t c : text) {
    if (IsInvisible(c)) {
      sql += fmt::format("\\{:04X}", static_cast<std::uint32_t>(c));
      continue;
    }
    if (c == '\'' || (c == '\\' && has_escapes)) AppendUtf8(c, sql);
    AppendUtf8(c, sql);
  }
  return sql + '\'';
}

std::string BytesLiteral(std::string_view bytes) {
  std::string sql = "X'";
  for (const char byte : bytes) sql += fmt::format("{:02X}", static_cast<unsigned char>(byte));
  return sql + '\'';
}

std::string WithType(std::string_view sql, const Type& type, Dialect dialect) {
  return fmt::format("CAST({} AS {})", sql, TypeSql(type, dialect));
}

Result<std::string> StringLiteral(const std::string& text, Dialect dialect) {
  if (ValidUtf8Prefix(text) == text.size()) return TextSql(text, dialect);
  if (dialect == Dialect::kSpark) return WithType(BytesLiteral(text), kString, dialect);
  return EvaluationError("Trino cannot hold the text {}, which is not UTF-8", Quoted(text));
}

std::string IntegerLiteral(const Value& value, Dialect dialect) {
  const TypeId id = value.type().id();
  if (id == kInt) return value.ToString();
  if (dialect == Dialect::kSpark) {
    return value.ToString() + (id == kBigint ? 'L' : id == kSmallint ? 'S' : 'Y');
  }
  const std::string_view type = id == kBigint ? "BIGINT" : id == kSmallint ? "SMALLINT" : "TINYINT";
  return fmt::format("{} '{}'", type, value.integer());
}

std::string DecimalLiteral(const Value& value, Dialect dialect) {
  const Type& type = value.type();
  std::string sql = FormatDecimal(value.unscaled(), type.scale());
  if (type.scale() == 0) sql = dialect == Dialect::kSpark ? sql + "BD" : "DECIMAL '" + sql + "'";
  const bool shows_type = std::max(CountDigits(value.unscaled()), type.scale()) == type.precision();
  return shows_type ? sql : WithType(sql, type, dialect);
}

std::string FloatingLiteral(const Value& value, Dialect dialect) {
  const double number = value.floating();
  const bool is_float = value.type().id() == kFloat;
  const std::string digits = value.ToString();
  // The digits of the greatest float are above it, so Spark takes them for out of range.
  if (!std::isfinite(number) || std::abs(number) == std::numeric_limits<float>::max()) {
    return WithType("'" + digits + "'", value.type(), dialect);
  }
  if (dialect == Dialect::kSpark) return digits + (is_float ? 'F' : 'D');
  if (is_float) return "REAL '" + digits + "'";
  return digits.contains('E') ? digits : digits + "E0";
}

Result<std::string> IntervalLiteral(std::int64_t micros, Dialect dialect) {
  static constexpr auto kUnits =
      std::to_array<std::pair<std::int64_t, std::string_view>>({{kMicrosPerDay, "DAY"},
                                                                {kMicrosPerHour, "HOUR"},
                                                                {kMicrosPerMinute, "MINUTE"},
                                                                {kMicrosPerSecond, "SECOND"}});
  for (const auto& [length, unit] : kUnits) {
    if (micros % length == 0) return fmt::format("INTERVAL '{}' {}", micros / length, unit);
  }
  if (dialect == Dialect::kSpark) {
    return fmt::format("INTERVAL '{}' SECOND", FormatDecimal(micros, 6));
  }
  if (micros % 1000 != 0) return EvaluationError("Trino has no interval finer than a millisecond");
  return fmt::format("INTERVAL {}'{}' SECOND", micros < 0 ? "-" : "",
                     FormatDecimal(std::abs(micros / 1000), 3));
}

std::string TimestampLiteral(std::int64_t micros, Dialect dialect) {
  // On Trino our timestamps are those without a zone, read as UTC.
  return fmt::format("TIMESTAMP '{}{}'", FormatTimestamp(micros),
                     dialect == Dialect::kSpark ? "Z" : "");
}

Result<std::string> NestedLiteral(const Value& value, Dialect dialect) {
  const Type& type = value.type();
  const bool is_spark = dialect == Dialect::kSpark;
  std::vector<std::string> items;
  std::array<std::vector<std::string>, 2> keys_and_values;
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    if (is_spark && type.id() == kStruct) {
      items.push_back(FIRELINE_TRY(StringLiteral(type.children()[i].name, dialect)));
    }
    items.push_back(FIRELINE_TRY(LiteralSql(value.items()[i], dialect)));
    keys_and_values.at(i % 2).push_back(items.back());
  }
  const std::string list = fmt::to_string(fmt::join(items, ", "));
  if (type.id() == kStruct) {
    return is_spark ? "named_struct(" + list + ")" : WithType("ROW(" + list + ")", type, dialect);
  }
  std::string sql = is_spark ? "array(" + list + ")" : "ARRAY[" + list + "]";
  if (type.id() == kMap) {
    sql = is_spark ? "map(" + list + ")"
                   : fmt::format("map(ARRAY[{}], ARRAY[{}])", fmt::join(keys_and_values[0], ", "),
                                 fmt::join(keys_and_values[1], ", "));
  }
  return items.empty() ? WithType(sql, type, dialect) : sql;
}

}  // namespace

std::string TextSql(std::string_view text, Dialect dialect) {
  return dialect == Dialect::kSpark ? SparkText(DecodeUtf8(text)) : TrinoText(DecodeUtf8(text));
}

std::optional<std::string> BareNumberSql(const Value& value, Dialect dialect) {
  if (value.is_null()) return std::nullopt;
  if (value.type().IsIntegral()) return value.ToString();
  if (value.type().id() != kDecimal) return std::nullopt;
  const int scale = value.type().scale();
  const int precision = std::max(CountDigits(value.unscaled()), scale);
  return DecimalLiteral(Value::Decimal(value.unscaled(), Type::Decimal(precision, scale)), dialect);
}

}  // namespace sql_print

Result<std::string> LiteralSql(const Value& value, Dialect dialect) {
  using namespace sql_print;
  using enum TypeId;
  if (value.type().id() == kNull) return "NULL";
  if (value.is_null()) return WithType("NULL", value.type(), dialect);
  switch (value.type().id()) {
    case kBoolean:
      return value.boolean() ? "TRUE" : "FALSE";
    case kDecimal:
      return DecimalLiteral(value, dialect);
    case kFloat:
    case kDouble:
      return FloatingLiteral(value, dialect);
    case kString:
      return StringLiteral(value.string(), dialect);
    case kBinary:
      return BytesLiteral(value.string());
    case kDate:
      return fmt::format("DATE '{}'", FormatDate(value.integer()));
    case kTimestamp:
      return TimestampLiteral(value.integer(), dialect);
    case kInterval:
      return IntervalLiteral(value.integer(), dialect);
    case kMonthInterval:
      return fmt::format("INTERVAL '{}' MONTH", value.integer());
    case kArray:
    case kMap:
    case kStruct:
      return NestedLiteral(value, dialect);
    default:
      return IntegerLiteral(value, dialect);
  }
}

}  // namespace fireline
