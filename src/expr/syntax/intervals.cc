#include <algorithm>
#include <array>
#include <cstdint>

#include "core/calendar.h"
#include "core/decimal.h"
#include "core/error.h"
#include "core/text.h"
#include "expr/syntax/literals.h"

namespace fireline {
namespace {

struct IntervalUnit {
  std::string_view name;
  TypeId type;
  std::int64_t size;  ///< In months or microseconds.
  char separator;     ///< What follows this field in `'1 02:03:04' DAY TO SECOND`.
};

constexpr auto kIntervalUnits = std::to_array<IntervalUnit>({
    {"year", TypeId::kMonthInterval, 12, '-'},
    {"month", TypeId::kMonthInterval, 1, 0},
    {"week", TypeId::kInterval, 7 * kMicrosPerDay, 0},
    {"day", TypeId::kInterval, kMicrosPerDay, ' '},
    {"hour", TypeId::kInterval, kMicrosPerHour, ':'},
    {"minute", TypeId::kInterval, kMicrosPerMinute, ':'},
    {"second", TypeId::kInterval, kMicrosPerSecond, 0},
    {"millisecond", TypeId::kInterval, 1000, 0},
    {"microsecond", TypeId::kInterval, 1, 0},
});

const IntervalUnit* UnitOf(const Token& token) {
  const auto* unit = std::ranges::find_if(kIntervalUnits, [&](const IntervalUnit& candidate) {
    return token.IsWord(candidate.name) || token.IsWord(std::string(candidate.name) + 's');
  });
  return unit == kIntervalUnits.end() ? nullptr : unit;
}

class IntervalSum {
 public:
  Status Add(std::string_view amount, const IntervalUnit& unit, bool negative) {
    const bool is_seconds = unit.name == "second";
    const std::optional<Int128> count = ParseDecimal(TrimBlanks(amount), is_seconds ? 6 : 0);
    if (!count || CountDigits(*count) > 19 || (!is_seconds && amount.contains('.'))) {
      return EvaluationError("{} is not a valid number of {}s", Quoted(amount), unit.name);
    }
    if (type_ != TypeId::kNull && type_ != unit.type) {
      return EvaluationError("an interval cannot mix years or months with smaller units");
    }
    type_ = unit.type;
    in_days_ = in_days_ && unit.size >= kMicrosPerDay;
    total_ += (negative ? -*count : *count) * (is_seconds ? 1 : unit.size);
    const std::int64_t limit = type_ == TypeId::kInterval ? INT64_MAX : INT32_MAX;
    if (total_ > limit || total_ < -limit) return EvaluationError("the interval is too long");
    return {};
  }

  /// Adds `1 02:03` as the fields from `first` to `last`.
  Status AddFields(std::string_view text, const IntervalUnit* first, const IntervalUnit* last,
                   bool negative) {
    std::string_view rest = TrimBlanks(text);
    if (rest.starts_with('-')) negative = !negative;
    if (rest.starts_with('-') || rest.starts_with('+')) rest.remove_prefix(1);
    for (const IntervalUnit* unit = first; unit != last; ++unit) {
      const std::size_t end = rest.find(unit->separator);
      if (unit > last || end == std::string_view::npos) {
        return EvaluationError("{} is not an interval of {} to {}", Quoted(text), first->name,
                               last->name);
      }
      FIRELINE_TRY(Add(rest.substr(0, end), *unit, negative));
      rest.remove_prefix(end + 1);
    }
    return Add(rest, *last, negative);
  }

  [[nodiscard]] ExprPtr Total() const {
    const Value total = Value::Integer(static_cast<std::int64_t>(total_), type_);
    return std::make_shared<Expr>(Expr{.type = type_, .literal = total, .in_days = in_days_});
  }

 private:
  TypeId type_ = TypeId::kNull;
  Int128 total_ = 0;
  bool in_days_ = true;
};

bool SeesAmountAndUnit(const TokenCursor& tokens, std::size_t ahead = 0) {
  if (tokens.Sees("-", ahead) || tokens.Sees("+", ahead)) ++ahead;
  const Token::Kind kind = tokens.Peek(ahead).kind;
  return (kind == Token::Kind::kNumber || kind == Token::Kind::kString ||
          kind == Token::Kind::kParameter) &&
         UnitOf(tokens.Peek(ahead + 1)) != nullptr;
}

Result<ExprPtr> TakeAmountsAndUnits(TokenCursor& tokens, const Parameters& parameters) {
  if (!SeesAmountAndUnit(tokens)) return tokens.Expected("an amount and a unit, such as 3 days");
  IntervalSum sum;
  while (SeesAmountAndUnit(tokens)) {
    const bool negative = !tokens.Accept("+") && tokens.Accept("-");
    const Token& token = tokens.Take();
    const std::string amount = FIRELINE_TRY(FillParameters(
        token.kind == Token::Kind::kParameter ? "${" + token.text + "}" : token.text, parameters));
    const IntervalUnit* unit = UnitOf(tokens.Take());
    if (tokens.Accept("to")) {
      if (UnitOf(tokens.Peek()) == nullptr) return tokens.Expected("a unit of time");
      FIRELINE_TRY(sum.AddFields(amount, unit, UnitOf(tokens.Take()), negative));
    } else {
      FIRELINE_TRY(sum.Add(amount, *unit, negative));
    }
  }
  return sum.Total();
}

}  // namespace

bool SeesIntervalAmount(const TokenCursor& tokens, std::size_t ahead) {
  const Token::Kind kind = tokens.Peek(ahead).kind;
  return kind == Token::Kind::kNumber || kind == Token::Kind::kString ||
         SeesAmountAndUnit(tokens, ahead);
}

Result<ExprPtr> TakeInterval(TokenCursor& tokens, const Parameters& parameters) {
  if (tokens.Peek().kind != Token::Kind::kString || SeesAmountAndUnit(tokens)) {
    return TakeAmountsAndUnits(tokens, parameters);
  }
  const std::string text = FIRELINE_TRY(FillParameters(tokens.Take().text, parameters));
  TokenCursor inner = FIRELINE_TRY(TokenCursor::Over(text));
  inner.Accept("interval");
  ExprPtr interval = FIRELINE_TRY(TakeAmountsAndUnits(inner, {}));
  if (!inner.AtEnd()) return inner.Expected("the end of the interval");
  return interval;
}

}  // namespace fireline
