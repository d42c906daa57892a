#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/typing/coercion.h"
#include "expr/typing/functions.h"

namespace fireline {
namespace {

using enum TypeId;

struct TimeField {
  std::string_view spellings;  ///< With a space on either side of each.
  std::string_view sql;
};

constexpr auto kTimeFields = std::to_array<TimeField>({
    {" year y years yr yrs ", "year(b)"},
    {" yearofweek ", "year(date_add(b, 3 - weekday(b)))"},
    {" quarter qtr ", "quarter(b)"},
    {" month mon mons months ", "month(b)"},
    {" week w weeks ", "weekofyear(b)"},
    {" day d days ", "dayofmonth(b)"},
    {" dayofweek dow ", "dayofweek(b)"},
    {" dayofweek_iso dow_iso ", "weekday(b) + 1"},
    {" doy ", "dayofyear(b)"},
    {" hour h hours hr hrs ", "hour(b)"},
    {" minute m min mins minutes ", "minute(b)"},
    {" second s sec seconds secs ", "(pmod(unix_micros(b), 60000000) * 0.000001)::decimal(8, 6)"},
});

Result<ExprPtr> BindExtract(PendingCall& call) {
  const std::string field = FIRELINE_TRY(call.Keyword(0));
  for (const auto& [spellings, sql] : kTimeFields) {
    if (spellings.contains(' ' + field + ' ')) return call.Rewrite(sql);
  }
  return EvaluationError("{} is not a field of a date or a time", Quoted(field));
}

Result<ExprPtr> BindClock(PendingCall& call) {
  return Literal(Value::Integer(call.context.now, kTimestamp));
}

/// The pattern is for text. A date or a timestamp needs none.
Result<ExprPtr> BindToTimestamp(PendingCall& call) {
  if (call.TypeOf(0).IsTemporal()) return call.Rewrite("a::timestamp");
  FIRELINE_TRY(call.Coerce(0, kString));
  FIRELINE_TRY(call.Coerce(1, kString));
  return call.Returning(kTimestamp);
}

bool IsWholeDays(const Expr& interval) {
  if (interval.IsCall("negative")) return IsWholeDays(*interval.args[0]);
  return interval.in_days || (interval.IsCall("-") && interval.args[0]->type.id() == kDate);
}

Result<ExprPtr> BindScaledInterval(PendingCall& call) {
  if (call.name == "*" && IsInterval(call.TypeOf(1))) std::swap(call.args[0], call.args[1]);
  if (!IsInterval(call.TypeOf(0))) return call.Incompatible(0, 1);
  FIRELINE_TRY(call.Coerce(1, kDouble));
  const Type type = call.TypeOf(0);
  return call.Returning(type);
}

/// For a time, or another interval, plus or minus an interval.
Result<ExprPtr> BindShiftedTime(PendingCall& call) {
  if (call.TypeOf(0) == call.TypeOf(1)) return call.Returning(Type(call.TypeOf(0)));
  if (call.Is(0, kString)) {
    return call.Rewrite(fmt::format("(a::timestamp {} b)::string", call.name));
  }
  const bool stays_date =
      call.Is(0, kDate) && (call.Is(1, kMonthInterval) || IsWholeDays(*call.args[1]));
  FIRELINE_TRY(call.Coerce(0, kTimestamp));
  ExprPtr shifted = call.Returning(kTimestamp);
  return stays_date ? TypedCall("cast", {shifted}, kDate) : shifted;
}

}  // namespace

Result<ExprPtr> BindTimeArithmetic(PendingCall& call) {
  if (call.name == "*" || call.name == "/") return BindScaledInterval(call);
  const bool is_sum = call.name == "+";
  if (is_sum && !call.TypeOf(0).IsTemporal() &&
      (call.TypeOf(1).IsTemporal() || !IsInterval(call.TypeOf(1)))) {
    std::swap(call.args[0], call.args[1]);
  }
  if (IsInterval(call.TypeOf(1))) return BindShiftedTime(call);
  if (call.Is(0, kDate) && (call.TypeOf(1).IsIntegral() || (is_sum && call.Is(1, kNull)))) {
    return call.Rewrite(is_sum ? "date_add(a, b)" : "date_sub(a, b)");
  }
  if (is_sum && call.Is(1, kNull)) return Literal(Value::Null(call.TypeOf(0)));
  const Type type = call.Is(0, kTimestamp) || call.Is(1, kTimestamp) ? kTimestamp : kDate;
  if (is_sum || !CanCastImplicitly(call.TypeOf(0), type) ||
      !CanCastImplicitly(call.TypeOf(1), type)) {
    return call.Incompatible(0, 1);
  }
  call.Convert(0, type);
  call.Convert(1, type);
  return call.Returning(kInterval);
}

std::span<const TypingRule> TimeRules() {
  static constexpr auto kRules = std::to_array<TypingRule>({
      {"current_timestamp", 0, 0, BindClock},
      {"extract", 2, 2, BindExtract},
      {"to_timestamp", 2, 2, BindToTimestamp},
  });
  return kRules;
}

}  // namespace fireline
