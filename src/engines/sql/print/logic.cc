#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/calendar.h"
#include "engines/sql/print/names.h"
#include "engines/sql/print/spellings.h"

namespace fireline::sql_print {
namespace {

using enum TypeId;

bool CanBeNan(const Expr& expr) {
  if (!expr.type.IsFloating()) return false;
  if (expr.kind == Expr::Kind::kLiteral) {
    return !expr.literal.is_null() && std::isnan(expr.literal.floating());
  }
  return !expr.IsCall("cast") || expr.args[0]->type.id() == kString || CanBeNan(*expr.args[0]);
}

std::optional<Sql> ZonelessColumn(const Sql& operand) {
  if (operand.binding != Binding::kAtom) return std::nullopt;
  return ZonelessColumnIn(operand.text).transform([](std::string_view column) {
    return Sql{std::string(column)};
  });
}

/// The arguments in their plainest forms, which let a server prune and push down.
std::vector<Sql> Comparands(const CallWriter& writer) {
  std::vector<Sql> operands = writer.args;
  if (writer.call.unchecked) return operands;
  const bool against_constants =
      std::ranges::all_of(std::views::iota(1UZ, operands.size()),
                          [&](std::size_t arg) { return writer.Constant(arg) != nullptr; });
  // Left to themselves, an integer and a float would meet as floats.
  if (writer.TypeOf(0).IsFloating() && !against_constants) return operands;
  for (Sql& operand : operands) operand = operand.ForComparison();

  if (std::ranges::all_of(writer.args,
                          [](const Sql& arg) { return ZonelessColumn(arg).has_value(); })) {
    for (Sql& operand : operands) operand = ZonelessColumn(operand).value_or(operand);
  }
  const std::optional<std::string_view> zoned = ZonedColumnIn(writer.args[0].text);
  if (zoned && against_constants && writer.call.args[0]->kind == Expr::Kind::kColumn) {
    operands[0].text = *zoned;
    for (std::size_t arg = 1; arg < operands.size(); ++arg) {
      operands[arg].text =
          fmt::format("TIMESTAMP '{} UTC'", FormatTimestamp(writer.Constant(arg)->integer()));
    }
  }
  return operands;
}

/// To Spark NaN equals itself, and so does a null inside an array or a struct.
std::string_view EqualityForm(const CallWriter& writer, const Expr& left, const Expr& right) {
  if (writer.OnSpark()) return "#0 = #1";
  if (left.type.IsNested()) return "IF(#0 IS NULL OR #1 IS NULL, NULL, #0 IS NOT DISTINCT FROM #1)";
  return CanBeNan(left) && CanBeNan(right) ? "#0 = #1 OR (is_nan(#0) AND is_nan(#1))" : "#0 = #1";
}

Result<Sql> WriteEquality(const CallWriter& writer) {
  return writer.Fill(EqualityForm(writer, *writer.call.args[0], *writer.call.args[1]),
                     Comparands(writer));
}

Result<Sql> WriteNullSafeEquality(const CallWriter& writer) {
  return writer.Fill(writer.OnSpark() ? "#0 <=> #1" : "#0 IS NOT DISTINCT FROM #1",
                     Comparands(writer));
}

/// To Spark NaN is above every number, while on Trino it is neither above nor below.
Result<Sql> WriteOrdering(const CallWriter& writer) {
  const std::string& relation = writer.call.name;
  if (!writer.OnSpark() && writer.TypeOf(0).IsNested()) return writer.Refuse("on nested values");
  const std::size_t high = relation.starts_with('>') ? 0 : 1;
  const std::size_t low = 1 - high;
  std::string form = fmt::format("#0 {} #1", relation);
  if (!writer.OnSpark() && CanBeNan(*writer.call.args[high])) {
    if (!relation.ends_with('=') && CanBeNan(*writer.call.args[low])) {
      form += fmt::format(" OR (is_nan(#{}) AND NOT is_nan(#{}))", high, low);
    } else if (writer.Constant(low) == nullptr) {
      form += fmt::format(" OR (is_nan(#{}) AND #{} IS NOT NULL)", high, low);
    } else {
      form += fmt::format(" OR is_nan(#{})", high);
    }
  }
  return writer.Fill(form, Comparands(writer));
}

Result<Sql> WriteBetween(const CallWriter& writer) {
  return writer.Fill("#0 BETWEEN #1 AND #2", Comparands(writer));
}

Result<Sql> WriteIn(const CallWriter& writer) {
  const std::vector<ExprPtr>& args = writer.call.args;
  if (args.size() == 1) return writer.Fill("CASE WHEN #0 IS NOT NULL THEN FALSE END");
  const std::vector<Sql> operands = Comparands(writer);
  const Sql members = CommaList(std::span(operands).subspan(1));
  const auto is_special = [&](const ExprPtr& member) {
    // In a list of floats, Trino tells the two zeros apart.
    const bool is_float_zero = member->type.id() == kFloat && !member->literal.is_null() &&
                               member->literal.floating() == 0;
    return EqualityForm(writer, *args[0], *member) != "#0 = #1" ||
           (is_float_zero && !writer.OnSpark());
  };
  if (std::ranges::none_of(args | std::views::drop(1), is_special)) {
    return writer.Fill("#0 IN (#1)", {operands[0], members});
  }
  const Sql equals = writer.Fill(EqualityForm(writer, *args[0], *args[0]), {{"#0"}, {"#v"}});
  return writer.Fill("any_match(ARRAY[#1], #v -> " + equals.text + ")", {operands[0], members});
}

Result<Sql> WriteCase(const CallWriter& writer) {
  const std::vector<Sql>& args = writer.args;
  std::string sql = "CASE";
  for (std::size_t i = 0; i + 1 < args.size(); i += 2) {
    sql += fmt::format(" WHEN {} THEN {}", args[i].text, args[i + 1].text);
  }
  const Expr& otherwise = *writer.call.args.back();
  if (otherwise.kind != Expr::Kind::kLiteral || !otherwise.literal.is_null()) {
    sql += " ELSE " + args.back().text;
  }
  return Sql{sql + " END", Binding::kTight};
}

Result<Sql> WriteCoalesce(const CallWriter& writer) { return writer.InvokeOnSeveral("coalesce"); }

Result<Sql> WriteConnective(const CallWriter& writer) {
  return Connected(writer.call.IsCall("and") ? "AND" : "OR", writer.args);
}

Result<Sql> WriteNullTest(const CallWriter& writer) {
  return writer.Fill(writer.call.IsCall("isnull") ? "#0 IS NULL" : "#0 IS NOT NULL",
                     {ZonelessColumn(writer.args[0]).value_or(writer.args[0])});
}

Result<Sql> WriteIsNan(const CallWriter& writer) {
  if (writer.OnSpark()) return writer.Fill("isnan(#0)", {writer.args[0].ForComparison()});
  return writer.Fill("coalesce(is_nan(#0), FALSE)", {writer.args[0].ForComparison()});
}

}  // namespace

std::span<const Spelling> LogicSpellings() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {"and", WriteConnective},
      {"or", WriteConnective},
      {"not", "NOT #0"},
      {"isnull", WriteNullTest},
      {"isnotnull", WriteNullTest},
      {"isnan", WriteIsNan},
      {"=", WriteEquality},
      {"<=>", WriteNullSafeEquality},
      {"<", WriteOrdering},
      {"<=", WriteOrdering},
      {">", WriteOrdering},
      {">=", WriteOrdering},
      {"between", WriteBetween},
      {"in", WriteIn},
      {"if", "IF(#0, #1, #2)"},
      {"case", WriteCase},
      {"coalesce", WriteCoalesce},
  });
  return kSpellings;
}

}  // namespace fireline::sql_print
