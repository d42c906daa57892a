#include <limits>

#include "core/error.h"
#include "core/floating.h"
#include "expr/logic.h"
#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

std::optional<Value> ExtremeOf(const ExtremesState& state, Kind side) {
  const Value& extreme = side == Kind::kMinimum ? state.min : state.max;
  if (extreme.is_null()) return std::nullopt;
  if (extreme.type().id() == TypeId::kFloat) {
    return Value::Double(Canonical(WidenByDigits(static_cast<float>(extreme.floating()))));
  }
  return extreme.type().IsFloating() ? Value::Double(Canonical(extreme.floating())) : extreme;
}

template <Kind side>
Plan Extreme(const AnalyzerCall& call) {
  return Recipe<Reading>{{{side, {call.columns[0]}}}, [](const States& states) {
                           return Reading{ExtremeOf(states.Get<ExtremesState>(0), side)};
                         }};
}

template <Kind side>
Plan ExtremeLength(const AnalyzerCall& call) {
  const std::string on_null = call.arguments.Text("null_behaviour");
  ExprPtr length = Call("length", {call.columns[0]});
  if (on_null == "EmptyString") {
    length = Call("coalesce", {length, Literal(Value::Integer(0, TypeId::kInt))});
  }
  std::vector<Measure> measures = {{side, {FIRELINE_TRY(Bind(length, call.context))}}};
  const bool nulls_fail = on_null == "Fail";
  if (nulls_fail) measures.push_back(CountWhere(IsNull(call.columns[0])));
  return Recipe<Reading>{std::move(measures), [nulls_fail](const States& states) {
                           constexpr double kHuge = std::numeric_limits<double>::max();
                           if (nulls_fail && states.Count(1) > 0) {
                             return Reading::Of(side == Kind::kMinimum ? -kHuge : kHuge);
                           }
                           return Reading{ExtremeOf(states.Get<ExtremesState>(0), side)};
                         }};
}

/// Exact wherever the result has a type that can hold it.
Value Difference(const Value& high, const Value& low) {
  const Type& type = high.type();
  if (!type.IsFloating()) {
    Int128 gap = 0;
    const bool overflows = type.IsIntegral()
                               ? __builtin_sub_overflow(high.integer(), low.integer(), &gap)
                               : __builtin_sub_overflow(high.unscaled(), low.unscaled(), &gap);
    if (!overflows) return *SumState{.count = 1, .exact = gap}.Total(type);
  }
  return Value::Double(high.ToDouble() - low.ToDouble());
}

Plan Range(const AnalyzerCall& call) {
  return Recipe<Reading>{
      {{Kind::kMinimum, {call.columns[0]}}, {Kind::kMaximum, {call.columns[0]}}},
      [](const States& states) {
        const std::optional<Value> low = ExtremeOf(states.Get<ExtremesState>(0), Kind::kMinimum);
        const std::optional<Value> high = ExtremeOf(states.Get<ExtremesState>(1), Kind::kMaximum);
        return low && high ? Reading{Difference(*high, *low)} : Reading{};
      }};
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> ExtremeAnalyzers() {
  using namespace analyzers;
  return {
      {"minimum", "Minimum", Columns::kOne, Accepts::kOrdered, Extreme<Kind::kMinimum>,
       WithOptions()},
      {"maximum", "Maximum", Columns::kOne, Accepts::kOrdered, Extreme<Kind::kMaximum>,
       WithOptions()},
      {"range", "Range", Columns::kOne, Accepts::kNumbers, Range},
      {"min_length", "MinLength", Columns::kOne, Accepts::kText, ExtremeLength<Kind::kMinimum>,
       WithOptions()},
      {"max_length", "MaxLength", Columns::kOne, Accepts::kText, ExtremeLength<Kind::kMaximum>,
       WithOptions()},
  };
}

}  // namespace fireline
