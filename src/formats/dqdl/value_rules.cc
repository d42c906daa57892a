#include <algorithm>
#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/text.h"
#include "expr/parser.h"
#include "expr/quoting.h"
#include "formats/dqdl/lowering.h"

namespace fireline::dqdl {
namespace {

std::string ColumnSql(const Lowering& from) { return InBackticks(from.parameters[0]); }

/// Null where `subject` is null.
std::string ComparisonSql(const std::string& subject, const Comparison& comparison,
                          const std::vector<std::string>& operands) {
  static constexpr std::array<std::string_view, 4> kOrderSigns = {">", ">=", "<", "<="};
  if (comparison.op == Comparison::Operator::kIn) {
    return fmt::format("{} {}IN ({})", subject, comparison.negated ? "NOT " : "",
                       fmt::join(operands, ", "));
  }
  if (comparison.op != Comparison::Operator::kBetween)
    return fmt::format("{} {} {}", subject, kOrderSigns.at(std::to_underlying(comparison.op)),
                       operands[0]);
  return comparison.negated
             ? fmt::format("({0} <= {1} OR {0} >= {2})", subject, operands[0], operands[1])
             : fmt::format("{0} > {1} AND {0} < {2}", subject, operands[0], operands[1]);
}

Result<Rule> Satisfying(const Lowering& from, std::string sql) {
  return Rule{"satisfies", from.parameters,
              RowRule{PredicateTest{FIRELINE_TRY(from.SqlOf(std::move(sql)))}}};
}

bool Lists(const Comparison& comparison, Operand::Kind kind) {
  return std::ranges::contains(comparison.operands, kind, &Operand::kind);
}

/// A null fails every test but `!=` and `not in`, and NULL among the operands turns that round.
bool NullsPass(const Comparison& comparison) {
  return comparison.op == Comparison::Operator::kIn &&
         comparison.negated != Lists(comparison, Operand::Kind::kNull);
}

Rule Testing(const Lowering& from, std::string key, RowRule::Test test, bool nulls_pass) {
  return {std::move(key), from.parameters,
          RowRule{.test = std::move(test),
                  .nulls = nulls_pass ? RowRule::Nulls::kPass : RowRule::Nulls::kFail}};
}

/// `test` need not be true of a null.
Result<Rule> SatisfyingWithNulls(const Lowering& from, const Comparison& comparison,
                                 const std::string& test) {
  return Satisfying(
      from, NullsPass(comparison) ? fmt::format("{} IS NULL OR {}", ColumnSql(from), test) : test);
}

bool HasShape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(
      text, shape, [](char c, char wanted) { return wanted == '0' ? IsDigit(c) : c == wanted; });
}

bool IsDateOperand(const Operand& operand) {
  return operand.kind == Operand::Kind::kNow ||
         (operand.kind == Operand::Kind::kText && HasShape(operand.text, "0000-00-00"));
}

bool IsTimeOfDay(const Operand& operand) {
  return std::ranges::any_of(std::array{"00:00", "0:00 AM", "0:00 PM", "00:00 AM", "00:00 PM"},
                             [&](std::string_view shape) { return HasShape(operand.text, shape); });
}

Result<std::string> TimeSql(const Lowering& from, const Operand& operand, bool by_day) {
  if (operand.kind != Operand::Kind::kNow) {
    if (!ParseTimestamp(operand.text))
      return from.document.ErrorAt(operand.offset, "{} is no date of the calendar", operand.text);
    return fmt::format("{} '{}'", by_day ? "DATE" : "TIMESTAMP", operand.text);
  }
  if (by_day) return fmt::format("date_add(current_date(), {})", operand.seconds / 86'400);
  return fmt::format("now() {} INTERVAL {} MINUTES", operand.seconds < 0 ? '-' : '+',
                     std::abs(operand.seconds) / 60);
}

/// Deequ compares calendar days. That would ignore hours and minutes, so those compare instants.
Result<Rule> LowerDates(const Lowering& from, const Comparison& comparison) {
  const bool by_day = std::ranges::all_of(comparison.operands, &Operand::in_days);
  std::vector<std::string> times;
  for (const Operand& operand : comparison.operands) {
    if (IsDateOperand(operand)) {
      times.push_back(FIRELINE_TRY(TimeSql(from, operand, by_day)));
    } else if (operand.kind != Operand::Kind::kNull || comparison.op != Comparison::Operator::kIn) {
      return from.document.ErrorAt(operand.offset,
                                   "ColumnValues needs a date here, as in \"2031-06-10\"");
    }
  }
  const std::string subject =
      fmt::format("CAST({} AS {})", ColumnSql(from), by_day ? "DATE" : "TIMESTAMP");
  return SatisfyingWithNulls(from, comparison, ComparisonSql(subject, comparison, times));
}

/// EMPTY and WHITESPACES_ONLY are about a value's text, whatever its type.
Result<Rule> LowerSpellings(const Lowering& from, const Comparison& comparison) {
  const std::string text = fmt::format("CAST({} AS STRING)", ColumnSql(from));
  std::vector<std::string> members;
  std::vector<std::string> tests;
  for (const Operand& operand : comparison.operands) {
    if (operand.kind == Operand::Kind::kNull || operand.kind == Operand::Kind::kWhitespace)
      continue;
    members.push_back(InSqlQuotesWithParameters(operand.text));
    // A decimal's zero is spelt 0.00, and a timestamp's day has a time.
    if (operand.kind == Operand::Kind::kNumber) {
      tests.push_back(
          fmt::format("(typeof({}) RLIKE '^(double|float|decimal)' AND CAST({} AS DOUBLE) <=> {})",
                      ColumnSql(from), text, operand.text));
    } else if (IsDateOperand(operand) && ParseTimestamp(operand.text)) {
      tests.push_back(fmt::format("(typeof({}) = 'timestamp' AND CAST({} AS DATE) <=> DATE {})",
                                  ColumnSql(from), text, members.back()));
    }
  }
  if (!members.empty()) tests.push_back(fmt::format("{} IN ({})", text, fmt::join(members, ", ")));
  if (Lists(comparison, Operand::Kind::kWhitespace))
    tests.push_back(fmt::format("(trim({0}) = '' AND {0} != '')", text));
  return SatisfyingWithNulls(
      from, comparison,
      fmt::format("{}({})", comparison.negated ? "NOT " : "", fmt::join(tests, " OR ")));
}

Result<Rule> LowerMembers(const Lowering& from, const Comparison& written,
                          const Comparison& filled) {
  using enum Operand::Kind;
  if (Lists(filled, kDynamic)) FIRELINE_TRY(from.ExpectOperands(filled, kNumber, "a number"));
  const auto is_date_or_null = [](const Operand& each) {
    return each.kind == kNull || IsDateOperand(each);
  };
  if (Lists(filled, kNow) ||
      (Lists(filled, kText) && std::ranges::all_of(filled.operands, is_date_or_null)))
    return LowerDates(from, filled);
  SetTest test{.allowed = !filled.negated};
  for (const Operand& operand : filled.operands) {
    if (operand.kind == kDuration || operand.kind == kSize)
      return from.document.ErrorAt(operand.offset, "ColumnValues takes no duration or size");
    if (operand.kind != kNull) test.members.push_back({operand.text, operand.kind == kText});
  }
  if (Lists(filled, kEmpty) || Lists(filled, kWhitespace)) return LowerSpellings(from, written);
  if (test.members.empty() && filled.negated)
    return Rule{"not_null", from.parameters, RowRule{NotNullTest{}}};
  if (test.members.empty()) return Satisfying(from, ColumnSql(from) + " IS NULL");
  return Testing(from, filled.negated ? "not_in" : "in", std::move(test), NullsPass(filled));
}

Result<Rule> LowerNumberRange(const Lowering& from, const Comparison& comparison) {
  using enum Comparison::Operator;
  FIRELINE_TRY(from.ExpectOperands(comparison, Operand::Kind::kNumber,
                                   "a number, or a date as in \"2031-06-10\","));
  const Comparison::Operator op = comparison.op;
  RangeTest test{.excludes_low = op == kAbove || op == kBetween,
                 .excludes_high = op == kBelow || op == kBetween,
                 .inside = !comparison.negated};
  if (op != kBelow && op != kAtMost) test.low = {comparison.operands.front().text};
  if (op != kAbove && op != kAtLeast) test.high = {comparison.operands.back().text};
  return Testing(from, test.inside ? "between" : "not_between", test, false);
}

}  // namespace

Result<Rule> LowerColumnValues(const Lowering& from) {
  const Comparison& written = from.entry.comparison.value();
  if (written.op == Comparison::Operator::kMatches) {
    const std::string regex = FIRELINE_TRY(from.RegexOf(written.operands[0]));
    const std::string whole = written.negated ? "^(?!(?:" + regex + ")$)" : "^(?:" + regex + ")$";
    return Testing(from, "matches", PatternTest{whole}, false);
  }
  Comparison filled = written;
  for (Operand& operand : filled.operands) operand.text = FIRELINE_TRY(from.Filled(operand));
  if (filled.op == Comparison::Operator::kIn) return LowerMembers(from, written, filled);
  if (std::ranges::any_of(filled.operands, IsTimeOfDay))
    return EvaluationError("Fireline cannot compare a column with a time of day");
  if (std::ranges::any_of(filled.operands, IsDateOperand)) return LowerDates(from, filled);
  return LowerNumberRange(from, filled);
}

Result<Rule> LowerColumnLength(const Lowering& from) {
  const Comparison& comparison = from.entry.comparison.value();
  FIRELINE_TRY(from.ExpectOperands(comparison, Operand::Kind::kNumber, "a number"));
  std::vector<std::string> lengths;
  lengths.reserve(comparison.operands.size());
  for (const Operand& operand : comparison.operands) lengths.push_back(operand.text);
  const std::string length =
      fmt::format("coalesce(length(CAST({} AS STRING)), 0)", ColumnSql(from));
  return Satisfying(from, ComparisonSql(length, comparison, lengths));
}

Result<Rule> LowerDataFreshness(const Lowering& from) {
  const Comparison& comparison = from.entry.comparison.value();
  FIRELINE_TRY(
      from.ExpectOperands(comparison, Operand::Kind::kDuration, "a duration such as '24 hours'"));
  std::vector<std::string> ages;
  ages.reserve(comparison.operands.size());
  for (const Operand& operand : comparison.operands)
    ages.push_back(std::to_string(operand.seconds));
  const std::string age =
      fmt::format("unix_seconds(now()) - unix_seconds(CAST({} AS TIMESTAMP))", ColumnSql(from));
  return Satisfying(from, ComparisonSql(age, comparison, ages));
}

Result<Rule> LowerColumnDataType(const Lowering& from) {
  const Comparison& comparison = from.entry.comparison.value();
  FIRELINE_TRY(from.ExpectOperands(comparison, Operand::Kind::kText, "a type such as \"INTEGER\""));
  if (comparison.op != Comparison::Operator::kIn || comparison.operands.size() > 1)
    return EvaluationError("Fireline runs ColumnDataType only with = and !=");
  const Type type = FIRELINE_TRY(ParseType(FIRELINE_TRY(from.Filled(comparison.operands[0]))));
  const Comparison* format = from.FindTag("format");
  if (format == nullptr)
    return Testing(from, "type", CastTest{type, !comparison.negated}, comparison.negated);
  FIRELINE_TRY(
      from.ExpectOperands(*format, Operand::Kind::kText, "a pattern such as \"dd-MM-yyyy\""));
  if (!type.IsTemporal()) return EvaluationError("'with format' is for DATE and TIMESTAMP");
  const std::string pattern = FIRELINE_TRY(from.Filled(format->operands[0]));
  if (!comparison.negated)
    return Testing(from, "type", CellTypeTest{type.ToString(), pattern}, false);
  return Satisfying(from,
                    fmt::format("try_to_timestamp(CAST({} AS STRING), {}) IS NULL", ColumnSql(from),
                                InSqlQuotesWithParameters(format->operands[0].text)));
}

}  // namespace fireline::dqdl
