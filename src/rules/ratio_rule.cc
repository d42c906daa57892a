#include <algorithm>
#include <utility>

#include "core/display.h"
#include "core/error.h"
#include "rules/judge.h"

namespace fireline {
namespace {

/// `sum of amount in ledger.csv`
std::string NameOfSide(const RatioRule::Side& side) {
  std::string name = side.columns.empty()
                         ? "row count"
                         : fmt::format("{} of {}", side.analyzer->key, DisplayList(side.columns));
  return side.other ? fmt::format("{} in {}", name, ShortNameOf(*side.other)) : name;
}

Result<Recipe<Reading>> PlanSide(const RatioRule::Side& side, const RuleContext& context) {
  if (side.other) {
    if (context.others == nullptr)
      return EvaluationError("{} cannot be opened here", ShortNameOf(*side.other));
    const OtherMeasurement other =
        FIRELINE_TRY(context.others->MetricOf(*side.other, *side.analyzer, side.columns));
    return Recipe<Reading>{{}, [other](const States&) { return Reading{other.value}; }};
  }
  std::vector<ExprPtr> columns;
  columns.reserve(side.columns.size());
  for (const std::string& key : side.columns) {
    columns.push_back(
        FIRELINE_TRY(BindOperand(key, side.analyzer->accepts, side.analyzer->key, context.bind)));
  }
  return side.analyzer->plan({columns, {}, context.bind});
}

/// A ratio of doubles would hide the cents of large sums, so against 1, exact sides are compared
/// with each other. No value for any other case.
std::optional<bool> HoldsExactly(const Value& numerator, const Value& denominator,
                                 const Condition& condition) {
  const std::optional<Value> bound = condition.bound.For(TypeId::kDouble);
  if (numerator.type().IsFloating() || denominator.type().IsFloating() || !bound ||
      bound->ToDouble() != 1 || denominator.ToDouble() == 0)
    return std::nullopt;
  const bool is_turned = denominator.ToDouble() < 0;
  return Holds(is_turned ? denominator : numerator, condition.relation,
               is_turned ? numerator : denominator);
}

Outcome JudgeRatio(const RatioRule& body, const std::optional<Value>& numerator,
                   const std::optional<Value>& denominator) {
  if (!numerator || !denominator) {
    return {.status = Verdict::kFail,
            .message = fmt::format("the {} has no value, since there are no values to measure",
                                   NameOfSide(numerator ? body.denominator : body.numerator))};
  }
  // Two zeros match.
  const bool both_zero = numerator->ToDouble() == 0 && denominator->ToDouble() == 0;
  const double ratio = both_zero ? 1 : numerator->ToDouble() / denominator->ToDouble();
  const bool holds = std::ranges::all_of(body.conditions, [&](const Condition& condition) {
    return HoldsExactly(*numerator, *denominator, condition).value_or(AllHold(ratio, {condition}));
  });
  Outcome outcome{.status = holds ? Verdict::kPass : Verdict::kFail, .value = Value::Double(ratio)};
  outcome.message =
      fmt::format("the {} is {} and the {} is {}, a ratio of {}", NameOfSide(body.numerator),
                  DisplayMetric(*numerator), NameOfSide(body.denominator),
                  DisplayMetric(*denominator), DisplayMetric(*outcome.value, holds ? 6 : 12));
  if (!holds) outcome.message += ", which must be " + StateConditions(body.conditions);
  return outcome;
}

}  // namespace

Result<Recipe<Judgement>> Plan(const RatioRule& body, const Rule& rule,
                               const RuleContext& context) {
  const Recipe<Reading> numerator = FIRELINE_TRY(PlanSide(body.numerator, context));
  const Recipe<Reading> denominator = FIRELINE_TRY(PlanSide(body.denominator, context));
  Recipe<Judgement> recipe{numerator.measures};
  recipe.measures.append_range(denominator.measures);
  recipe.compute = [=, metric = MetricOf(body, rule)](const States& states) {
    const std::optional<Value> own = numerator.compute(states).value;
    const std::optional<Value> other =
        denominator.compute(states.From(numerator.measures.size())).value;
    const Value sides = NamedValues({"self", "other"}, {own.value_or({}), other.value_or({})});
    Judgement judgement = WithMetric(JudgeRatio(body, own, other), metric);
    judgement.observation.facts = {{"observed_value", sides}};
    return judgement;
  };
  return recipe;
}

std::string Describe(const RatioRule& body, const Rule& /*rule*/) {
  return fmt::format("{} over {} is {}", NameOfSide(body.numerator), NameOfSide(body.denominator),
                     StateConditions(body.conditions));
}

Metric MetricOf(const RatioRule& body, const Rule& /*rule*/) {
  if (body.numerator.columns.empty() && body.denominator.other)
    return {"Dataset", ShortNameOf(*body.denominator.other), "RowCountMatch"};
  return {"Column", NameOfSide(body.numerator) + " over " + NameOfSide(body.denominator),
          "AggregateMatch"};
}

}  // namespace fireline
