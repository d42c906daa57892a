#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/decimal.h"
#include "core/text.h"
#include "formats/dqdl/token_reader.h"

namespace fireline::dqdl {
namespace {

constexpr std::int64_t kLongestDurationInSeconds = 86'400LL * 366 * 10'000;

Result<Operand> ParseArithmetic(TokenReader& reader);

/// The unit after a number, if there is one.
Status ParseUnit(TokenReader& reader, Operand& operand) {
  static constexpr std::array<std::pair<std::string_view, std::int64_t>, 3> kUnits = {
      {{"days", 86'400}, {"hours", 3600}, {"minutes", 60}}};
  for (const auto& [unit, seconds] : kUnits) {
    if (!reader.Take(unit)) continue;
    const std::optional<Value> count = ParseNumber(operand.text);
    if (!count || !count->type().IsIntegral() || count->integer() < 0 ||
        count->integer() > kLongestDurationInSeconds / seconds) {
      return reader.document().ErrorAt(
          operand.offset, "a duration is a whole number of {}, and at most 10,000 years", unit);
    }
    operand.kind = Operand::Kind::kDuration;
    operand.seconds = count->integer() * seconds;
    operand.in_days = unit == "days";
    return {};
  }
  for (const std::string_view unit : {"B", "KB", "MB", "GB", "TB"}) {
    if (reader.Take(unit)) operand.kind = Operand::Kind::kSize;
  }
  return {};
}

Result<Operand> ParseCall(TokenReader& reader) {
  const bool is_now = reader.At("now");
  Operand call{is_now ? Operand::Kind::kNow : Operand::Kind::kDynamic, reader.Next().offset};
  FIRELINE_TRY(reader.Open());
  for (bool more = !is_now && !reader.At(")"); more; more = reader.Take(","))
    FIRELINE_TRY(ParseArithmetic(reader));
  FIRELINE_TRY(reader.Close());
  return call;
}

Result<Operand> ParseTerm(TokenReader& reader) {
  using enum Operand::Kind;
  const Token& first = reader.Peek();
  if (reader.At("(")) {
    FIRELINE_TRY(reader.Open());
    Operand inner = FIRELINE_TRY(ParseArithmetic(reader));
    FIRELINE_TRY(reader.Close());
    return inner;
  }
  if (reader.Take("null")) return Operand{kNull, first.offset};
  if (reader.Take("empty")) return Operand{kEmpty, first.offset};
  if (reader.Take("whitespaces_only")) return Operand{kWhitespace, first.offset};
  if (first.kind == Token::Kind::kWord && reader.At("(", 1)) return ParseCall(reader);

  Operand number{kNumber, first.offset};
  if (first.kind == Token::Kind::kParameter) {
    const Document& document = reader.document();
    const std::string_view name = first.text.substr(2, first.text.size() - 3);
    const Value value =
        FIRELINE_TRY(document.At(first.offset, ParameterValue(name, document.parameters)));
    if (!value.type().IsNumeric()) return reader.TakeString("a value");
    number.text = value.ToString();
    reader.Next();
  } else if (reader.Peek(reader.At("-") ? 1 : 0).kind == Token::Kind::kNumber) {
    if (reader.Take("-")) number.text = "-";
    number.text += reader.Next().text;
  } else {
    return reader.TakeString("a number, a string in double quotes, a date or a duration");
  }
  FIRELINE_TRY(ParseUnit(reader, number));
  return number;
}

Result<Operand> Apply(const Document& document, Operand left, const Token& sign,
                      const Operand& right) {
  using enum Operand::Kind;
  if (left.kind == kNow && left.seconds == 0 && right.kind == kDuration &&
      (sign.text == "+" || sign.text == "-")) {
    left.seconds = sign.text == "+" ? right.seconds : -right.seconds;
    left.in_days = right.in_days;
    return left;
  }
  const auto is_number = [](const Operand& side) {
    return side.kind == kNumber || side.kind == kDynamic;
  };
  if (!is_number(left) || !is_number(right)) {
    return document.ErrorAt(sign.offset,
                            "arithmetic takes two numbers, or has the form (now() - 3 days)");
  }
  if (left.kind == kDynamic || right.kind == kDynamic) return Operand{kDynamic, left.offset};
  const auto value = [](const Operand& side) {
    return ParseNumber(side.text).transform(&Value::ToDouble).value_or(NAN);
  };
  double result = value(left);
  if (sign.text == "+") result += value(right);
  if (sign.text == "-") result -= value(right);
  if (sign.text == "*") result *= value(right);
  if (sign.text == "/") result /= value(right);
  if (!std::isfinite(result)) return document.ErrorAt(sign.offset, "this gives no finite number");
  left.text = fmt::format("{:.15g}", result);
  return left;
}

/// DQDL's grammar gives all four operators one precedence.
Result<Operand> ParseArithmetic(TokenReader& reader) {
  Operand left = FIRELINE_TRY(ParseTerm(reader));
  while (reader.At("+") || reader.At("-") || reader.At("*") || reader.At("/")) {
    const Token& sign = reader.Next();
    const Operand right = FIRELINE_TRY(ParseTerm(reader));
    left = FIRELINE_TRY(Apply(reader.document(), std::move(left), sign, right));
  }
  return left;
}

Result<std::vector<Operand>> ParseOperandOrVariable(TokenReader& reader) {
  if (reader.Peek().kind == Token::Kind::kVariable) return reader.TakeVariable();
  return std::vector{FIRELINE_TRY(ParseArithmetic(reader))};
}

Result<Operand> ParseOneOperand(TokenReader& reader) {
  const Token& first = reader.Peek();
  std::vector<Operand> operands = FIRELINE_TRY(ParseOperandOrVariable(reader));
  if (operands.size() == 1) return std::move(operands.front());
  return reader.document().ErrorAt(first.offset, "{} is a list, which needs 'in'", first.text);
}

}  // namespace

Result<std::vector<Operand>> ParseOperands(TokenReader& reader) {
  if (!reader.Take("[")) return ParseOperandOrVariable(reader);
  std::vector<Operand> operands;
  for (bool more = true; more; more = reader.Take(","))
    operands.append_range(FIRELINE_TRY(ParseOperandOrVariable(reader)));
  if (!reader.Take("]")) return reader.Expected("',' or ']'");
  return operands;
}

Result<std::optional<Comparison>> ParseComparison(TokenReader& reader) {
  using enum Comparison::Operator;
  static constexpr std::array<std::pair<std::string_view, Comparison::Operator>, 6> kSigns = {
      {{">", kAbove}, {">=", kAtLeast}, {"<", kBelow}, {"<=", kAtMost}, {"=", kIn}, {"!=", kIn}}};
  const std::size_t offset = reader.Peek().offset;
  for (const auto& [sign, op] : kSigns) {
    if (reader.Take(sign))
      return Comparison{op, sign == "!=", {FIRELINE_TRY(ParseOneOperand(reader))}, offset};
  }
  const bool negated = reader.Take("not");
  if (reader.Take("between")) {
    const Operand low = FIRELINE_TRY(ParseOneOperand(reader));
    FIRELINE_TRY(reader.Expect("and"));
    const Operand high = FIRELINE_TRY(ParseOneOperand(reader));
    return Comparison{kBetween, negated, {low, high}, offset};
  }
  if (reader.Take("in")) {
    if (!reader.At("[") && reader.Peek().kind != Token::Kind::kVariable)
      return reader.Expected("a list in square brackets");
    return Comparison{kIn, negated, FIRELINE_TRY(ParseOperands(reader)), offset};
  }
  if (reader.Take("matches")) {
    const Operand pattern = FIRELINE_TRY(reader.TakeString("a pattern in double quotes"));
    return Comparison{kMatches, negated, {pattern}, offset};
  }
  if (negated) return reader.Expected("'between', 'in' or 'matches'");
  return std::nullopt;
}

}  // namespace fireline::dqdl
