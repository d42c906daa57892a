#include <algorithm>
#include <array>

#include "core/decimal.h"
#include "engines/sql/print/casts.h"
#include "engines/sql/print/spellings.h"
#include "engines/sql/print/times.h"

// Where Spark's integers wrap, or its decimals give null, Trino's raise: an error, not an answer.

namespace fireline::sql_print {
namespace {

using enum TypeId;

/// Trino's sums and products of decimals are exact, while Spark's give up places to fit.
Sql InSparksDecimal(const CallWriter& writer, const Sql& exact, bool is_product) {
  const int left = writer.TypeOf(0).scale();
  const int right = writer.TypeOf(1).scale();
  const bool keeps_places =
      writer.call.type.scale() == (is_product ? left + right : std::max(left, right));
  if (!keeps_places) return writer.Fill("TRY_CAST(#0 AS #t)", {exact});
  return is_product ? writer.Retyped(exact) : exact;
}

template <char Operator>
Result<Sql> WriteArithmetic(const CallWriter& writer) {
  const Type& type = writer.call.type;
  if (!type.IsNumeric()) return WriteTrinoTimeArithmetic(writer);
  const std::string form = fmt::format("#0 {} #1", Operator);
  if (type.id() == kDecimal) return InSparksDecimal(writer, writer.Fill(form), Operator == '*');
  return writer.Fill(writer.call.name.starts_with("try_") ? "TRY(" + form + ")" : form);
}

Result<Sql> WriteDivision(const CallWriter& writer) {
  const Type& type = writer.call.type;
  if (!type.IsNumeric()) return WriteTrinoTimeArithmetic(writer);
  if (type.id() != kDecimal) return writer.Fill("#0 / #1", {writer.args[0], writer.Divisor()});
  // Trino rounds a quotient to the places of its operands, so the dividend gets them first.
  const Type& dividend = writer.TypeOf(0);
  if (type.scale() < std::max(dividend.scale(), writer.TypeOf(1).scale())) {
    return writer.Refuse("on decimals with more places than their quotient");
  }
  const int precision =
      std::min(dividend.precision() - dividend.scale() + type.scale(), kMaxDecimalPrecision);
  return writer.Fill(
      fmt::format("TRY_CAST(CAST(#0 AS decimal({},{})) / #1 AS #t)", precision, type.scale()),
      {writer.args[0], writer.Divisor()});
}

Result<Sql> WriteIntegerDivision(const CallWriter& writer) {
  const bool of_decimals = writer.TypeOf(0).id() == kDecimal;
  return writer.Fill(of_decimals ? "CAST((#0 - #0 % #1) / #1 AS bigint)" : "#0 / #1",
                     {writer.args[0], writer.Divisor()});
}

Result<Sql> WriteRemainder(const CallWriter& writer) {
  const std::vector operands = {writer.args[0], writer.Divisor()};
  if (writer.call.IsCall("%")) return writer.Fill("#0 % #1", operands);
  const Sql positive = writer.Fill("IF(#0 % #1 < 0, (#0 % #1 + #1) % #1, #0 % #1)", operands);
  return writer.Fill(writer.call.type.id() == kDecimal ? "TRY_CAST(#0 AS #t)" : "#0", {positive});
}

Result<Sql> WriteShift(const CallWriter& writer) {
  const std::string_view direction = writer.call.IsCall("shiftleft")    ? "left_shift"
                                     : writer.call.IsCall("shiftright") ? "right_shift_arithmetic"
                                                                        : "right_shift";
  return writer.Fill(fmt::format("bitwise_{}(#0, CAST(bitwise_and(#1, {}) AS integer))", direction,
                                 writer.call.type.id() == kInt ? 31 : 63));
}

/// Spark rounds the digits that a double prints as, which Trino does in a cast to a decimal.
Result<Sql> RoundFloating(const CallWriter& writer, std::int64_t places) {
  if (places < 0 || places > 20) return writer.Refuse(fmt::format("to {} places", places));
  const bool is_float = writer.call.type.id() == kFloat;
  const Sql rounded = writer.Fill(
      fmt::format("IF(abs(#0) < 1E17, CAST(CAST(CAST(#0 AS decimal(38,{})) AS varchar) AS double), "
                  "#0)",
                  places),
      {writer.Fill(is_float ? "CAST(#0 AS double)" : "#0")});
  return is_float ? writer.Fill("CAST(#0 AS real)", {rounded}) : rounded;
}

Result<Sql> WriteRound(const CallWriter& writer) {
  const Type& type = writer.call.type;
  const std::int64_t places = writer.ConstantInteger(1).value_or(0);
  if (type.IsFloating()) return RoundFloating(writer, places);
  if (places >= 0) return writer.Fill(type.IsIntegral() ? "#0" : "TRY_CAST(#0 AS #t)");
  const int scale = writer.TypeOf(0).scale();
  if (scale - places >= kMaxDecimalPrecision - 1) {
    return writer.Refuse(fmt::format("to {} places", places));
  }
  return writer.Fill(fmt::format("CAST(round(CAST(#0 AS decimal(38,{})), #1) AS #t)", scale));
}

Result<Sql> WriteFloorOrCeiling(const CallWriter& writer) {
  const Type& type = writer.TypeOf(0);
  const std::string& function = writer.call.name;
  if (type.IsIntegral()) return writer.args[0];
  if (type.IsFloating()) return TrinoClamped(writer, writer.Invoke(function), kBigint);
  const std::int64_t places = writer.args.size() == 2 ? writer.ConstantInteger(1).value_or(0) : 0;
  if (places >= type.scale()) return writer.Retyped(writer.args[0]);
  if (places == 0) return writer.Retyped(writer.Fill(function + "(#0)"));
  if (std::abs(places) > 18) return writer.Refuse(fmt::format("to {} places", places));
  const auto power = [](std::int64_t exponent) {
    return exponent < 0 ? FormatDecimal(1, -exponent) : FormatDecimal(PowerOfTen(exponent), 0);
  };
  return writer.Retyped(writer.Fill(fmt::format("{}(#0 * DECIMAL '{}') * DECIMAL '{}'", function,
                                                power(places), power(-places))));
}

template <bool Greatest>
Result<Sql> WriteExtreme(const CallWriter& writer) {
  const Type& type = writer.call.type;
  if (type.IsNested()) return writer.Refuse("on nested values");
  if (writer.args.size() == 2 && !type.IsFloating()) {
    return writer.Fill(fmt::format("coalesce({}(#0, #1), #0, #1)", writer.call.name));
  }
  // Sorting puts NaN above every number.
  return writer.Fill(fmt::format("element_at(array_sort(filter(ARRAY[#0], #v -> #v IS NOT NULL)), "
                                 "{})",
                                 Greatest ? -1 : 1),
                     {CommaList(writer.args)});
}

}  // namespace

std::span<const Spelling> TrinoNumberSpellings() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {"cast", WriteTrinoCast},
      {"try_cast", WriteTrinoCast},
      {"+", WriteArithmetic<'+'>},
      {"-", WriteArithmetic<'-'>},
      {"*", WriteArithmetic<'*'>},
      {"try_add", WriteArithmetic<'+'>},
      {"try_subtract", WriteArithmetic<'-'>},
      {"try_multiply", WriteArithmetic<'*'>},
      {"/", WriteDivision},
      {"div", WriteIntegerDivision},
      {"%", WriteRemainder},
      {"pmod", WriteRemainder},
      {"negative", "-#0"},
      {"positive", "#0"},
      {"abs", "abs(#0)"},
      {"&", BigintForm{"bitwise_and(#0, #1)"}},
      {"|", BigintForm{"bitwise_or(#0, #1)"}},
      {"^", BigintForm{"bitwise_xor(#0, #1)"}},
      {"~", BigintForm{"bitwise_not(#0)"}},
      {"shiftleft", WriteShift},
      {"shiftright", WriteShift},
      {"shiftrightunsigned", WriteShift},
      {"round", WriteRound},
      {"floor", WriteFloorOrCeiling},
      {"ceil", WriteFloorOrCeiling},
      {"least", WriteExtreme<false>},
      {"greatest", WriteExtreme<true>},
      {"acos", "acos(#0)"},
      {"asin", "asin(#0)"},
      {"atan", "atan(#0)"},
      {"atan2", "atan2(#0 + 0E0, #1 + 0E0)"},
      {"cbrt", "cbrt(#0)"},
      {"cos", "cos(#0)"},
      {"cosh", "cosh(#0)"},
      {"degrees", "degrees(#0)"},
      {"exp", "exp(#0)"},
      {"ln", "IF(#0 <= 0, NULL, ln(#0))"},
      {"log", "IF(#0 <= 0 OR #1 <= 0, NULL, ln(#1) / ln(#0))"},
      {"log10", "IF(#0 <= 0, NULL, log10(#0))"},
      {"log2", "IF(#0 <= 0, NULL, log2(#0))"},
      {"pow", "power(#0, #1)"},
      {"radians", "radians(#0)"},
      {"signum", "sign(#0)"},
      {"sin", "sin(#0)"},
      {"sinh", "sinh(#0)"},
      {"sqrt", "sqrt(#0)"},
      {"tan", "tan(#0)"},
      {"tanh", "tanh(#0)"},
  });
  return kSpellings;
}

}  // namespace fireline::sql_print
