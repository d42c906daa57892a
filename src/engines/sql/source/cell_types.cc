#include "engines/sql/source/cell_types.h"

#include <array>
#include <ranges>
#include <span>
#include <utility>

#include <fmt/ranges.h>

#include "core/decimal.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/literals.h"
#include "engines/sql/print/printer.h"

namespace fireline {
namespace {

/// What a cell may be, in the order in which it is tried. Each is a bit of a column's survey.
enum CellClass { kCode, kShortInteger, kLongInteger, kFraction, kBoolean, kDay, kTime, kOtherText };

constexpr std::array<std::string_view, kOtherText> kCellPatterns = {
    R"([+-]?0\d{1,17})",
    R"([+-]?\d{1,19})",
    R"([+-]?\d{19,38})",
    R"([+-]?((\d+\.\d*|\.\d+)([eE][+-]?\d+)?|\d+[eE][+-]?\d+|(?i:inf|infinity))|(?i:nan))",
    R"((?i)true|false)",
    R"(\d{4}-\d\d?-\d\d?)",
    R"(\d{4}-\d\d?-\d\d?[T ]\d\d?:\d\d(:\d\d(\.\d+)?)?(Z| UTC|[+-]\d\d(:?\d\d)?)?)"};

std::string Matches(const std::string& cell, std::string_view pattern) {
  return fmt::format("{} RLIKE {}", cell,
                     sql_print::TextSql(fmt::format("^ *(?:{}) *$", pattern), Dialect::kSpark));
}

/// The classes of cell that a type takes.
std::pair<CellClass, CellClass> ClassesOf(const Type& type) {
  if (type.IsIntegral()) return {kCode, kLongInteger};
  if (type.IsNumeric()) return {kCode, kFraction};
  if (type.IsTemporal()) return {kDay, type.id() == TypeId::kDate ? kDay : kTime};
  return {kBoolean, kBoolean};
}

/// The bits of a survey from one class to another.
std::int64_t BitsOf(CellClass first, CellClass last) { return (2 << last) - (1 << first); }

/// Spark takes a zone only after seconds.
std::string TryCastSql(const std::string& cell, const Type& type) {
  const std::string text =
      type.id() != TypeId::kTimestamp
          ? cell
          : fmt::format(R"(regexp_replace({}, '([T ]\\d\\d?:\\d\\d)(?=[Z+-]| UTC)', '$1:00'))",
                        cell);
  return fmt::format("try_cast({} AS {})", text, type.ToString());
}

std::string ConvertedCellSql(const std::string& cell, const Type& type) {
  if (type.id() == TypeId::kBinary) return fmt::format("CAST({} AS binary)", cell);
  const auto [first, last] = ClassesOf(type);
  const std::string pattern =
      fmt::to_string(fmt::join(std::span(kCellPatterns).subspan(first, last + 1 - first), "|"));
  return fmt::format("(CASE WHEN {} THEN {} END)", Matches(cell, pattern), TryCastSql(cell, type));
}

SchemaColumn ColumnFromSurvey(std::string name, std::int64_t seen,
                              const std::optional<Type>& pinned) {
  const auto any = [&](CellClass first, CellClass last) {
    return (seen & BitsOf(first, last)) != 0;
  };
  Type type = seen == 0 ? TypeId::kNull : TypeId::kString;
  if (any(kBoolean, kBoolean)) type = TypeId::kBoolean;
  if (any(kDay, kTime)) type = any(kTime, kTime) ? TypeId::kTimestamp : TypeId::kDate;
  if (any(kCode, kLongInteger))
    type =
        any(kLongInteger, kLongInteger) ? Type::Decimal(kMaxDecimalPrecision, 0) : TypeId::kBigint;
  if (any(kFraction, kFraction)) type = TypeId::kDouble;
  type = pinned.value_or(type);
  if (type.id() == TypeId::kString || type.id() == TypeId::kNull) return {std::move(name), type};
  if (type.id() == TypeId::kBinary) return {std::move(name), type, ParsedCells{type, false}};
  // The survey does not know a pinned type's range, so the rules must look for misfits themselves.
  if (pinned) return {std::move(name), type, ParsedCells{type, true}};
  const auto [first, last] = ClassesOf(type);
  const bool has_misfits = (seen & ~BitsOf(first, last)) != 0;
  return {std::move(name), has_misfits || any(kCode, kCode) ? TypeId::kString : type,
          ParsedCells{type, has_misfits}};
}

/// Spreadsheets and pandas write the integer 12 as `12.0`.
std::string WithoutZeroFractionSql(const std::string& cell) {
  return fmt::format(R"(regexp_replace({}, '(?<=\\d)\\.0*$', ''))", cell);
}

}  // namespace

std::string SparkString(std::string_view text) {
  return LiteralSql(Value::String(std::string(text)), Dialect::kSpark).value();
}

std::string UnlessNullWordSql(const std::string& cell, std::span<const std::string> words) {
  if (words.empty()) return cell;
  return fmt::format("CASE WHEN {0} NOT IN ({1}) THEN {0} END", cell,
                     fmt::join(std::views::transform(words, SparkString), ", "));
}

std::string CellSurveySql(const std::string& cell) {
  std::string cases = fmt::format("WHEN {} IS NULL THEN 0", cell);
  for (int kind = 0; kind < kOtherText; ++kind) {
    std::string is_real;
    if (kind == kShortInteger || kind >= kDay) {
      const TypeId type = kind == kShortInteger ? TypeId::kBigint : TypeId::kTimestamp;
      is_real = fmt::format(" AND {} IS NOT NULL", TryCastSql(cell, type));
    }
    cases += fmt::format(" WHEN {}{} THEN {}", Matches(cell, kCellPatterns.at(kind)), is_real,
                         1 << kind);
  }
  return fmt::format("coalesce(bit_or(CASE {} ELSE {} END), 0)", cases, 1 << kOtherText);
}

Result<std::vector<std::optional<Type>>> PinnedTypes(const Schema& schema,
                                                     const ReadOptions& read) {
  std::vector<std::optional<Type>> pinned(schema.columns.size());
  for (const Field& field : read.types) {
    const Result<std::size_t> column = schema.Require(field.name);
    if (!column) return UsageError("in the types to read: {}", column.error().message);
    if (field.type.IsNested())
      return UsageError("the type of column {} cannot be set", Quoted(field.name));
    pinned[*column] = field.type;
  }
  return pinned;
}

void TypeCells(Relation& relation, std::size_t index, std::int64_t seen,
               const std::optional<Type>& pinned) {
  SchemaColumn& column = relation.schema.columns[index];
  column = ColumnFromSurvey(column.name, seen, pinned);
  std::string cell = relation.text_sql[index];
  if (pinned && pinned->IsIntegral()) cell = WithoutZeroFractionSql(cell);
  relation.typed_sql[index] = column.parsed ? ConvertedCellSql(cell, column.parsed->type) : cell;
}

}  // namespace fireline
