#include "engines/sql/source/cell_types.h"

#include <array>
#include <span>
#include <utility>

#include <fmt/ranges.h>

#include "core/decimal.h"
#include "engines/sql/print/literals.h"

namespace fireline {
namespace {

/// What a cell may be, in the order in which it is tried. Each is a bit of a column's survey.
enum CellClass { kCode, kShortInteger, kLongInteger, kFraction, kBoolean, kDay, kTime, kOtherText };

constexpr std::array<std::string_view, kOtherText> kCellPatterns = {
    R"([+-]?0\d{1,17})",
    R"([+-]?\d{1,18})",
    R"([+-]?\d{19,38})",
    R"([+-]?((\d+\.\d*|\.\d+)([eE][+-]?\d+)?|\d+[eE][+-]?\d+|(?i:inf|infinity))|(?i:nan))",
    R"((?i)true|false)",
    R"(\d{4}-\d\d?-\d\d?)",
    R"(\d{4}-\d\d?-\d\d?[T ]\d\d?:\d\d(:\d\d(\.\d+)?(Z| UTC|[+-]\d\d(:?\d\d)?)?)?)"};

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

}  // namespace

std::string ConvertedCellSql(const std::string& cell, const Type& type) {
  if (type.id() == TypeId::kBinary) return fmt::format("CAST({} AS binary)", cell);
  const auto [first, last] = ClassesOf(type);
  const std::string pattern =
      fmt::to_string(fmt::join(std::span(kCellPatterns).subspan(first, last + 1 - first), "|"));
  return fmt::format("(CASE WHEN {} THEN try_cast({} AS {}) END)", Matches(cell, pattern), cell,
                     type.ToString());
}

std::string CellSurveySql(const std::string& cell) {
  std::string cases = fmt::format("WHEN {} IS NULL THEN 0", cell);
  for (int kind = 0; kind < kOtherText; ++kind) {
    const std::string is_real =
        kind >= kDay ? fmt::format(" AND try_cast({} AS timestamp) IS NOT NULL", cell) : "";
    cases += fmt::format(" WHEN {}{} THEN {}", Matches(cell, kCellPatterns.at(kind)), is_real,
                         1 << kind);
  }
  return fmt::format("coalesce(bit_or(CASE {} ELSE {} END), 0)", cases, 1 << kOtherText);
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

std::string WithoutZeroFractionSql(const std::string& cell) {
  return fmt::format(R"(regexp_replace({}, '(?<=\\d)\\.0*$', ''))", cell);
}

}  // namespace fireline
