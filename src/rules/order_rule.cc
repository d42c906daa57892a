#include <utility>

#include "core/error.h"
#include "metrics/operands.h"
#include "rules/row_plan.h"

namespace fireline {
namespace {

/// One bad cell in a text file must not make numbers sort as text, with 10 before 9.
Result<ExprPtr> BindSortable(const std::string& key, const Rule& rule, const BindContext& context) {
  return BindOperand(key, Accepts::kOrdered, rule.key, context).or_else([&](const Error&) {
    return BindOperand(key, Accepts::kFlat, rule.key, context);
  });
}

}  // namespace

Result<RowPlan> PlanOrder(const OrderTest& test, const Rule& rule, const RuleContext& context) {
  const ExprPtr value = FIRELINE_TRY(BindSortable(rule.columns[0], rule, context.bind));
  const ExprPtr present = IsPresent(value, context.bind.schema);
  Measure neighbours{.kind = Measure::Kind::kNeighbours,
                     .args = {value},
                     .examples = context.examples,
                     .trend = {test.increasing, test.strictly}};
  for (const std::string& key : test.order_by)
    neighbours.args.push_back(FIRELINE_TRY(BindSortable(key, rule, context.bind)));
  const auto tally = [](const States& states) {
    const auto& state = states.Get<NeighboursState>(1);
    return RowTally{states.Count(0), state.out_of_order, state.examples.rows};
  };
  return RowPlan{
      {.measures = {CountWhere(present), std::move(neighbours)}, .compute = tally, .failures = 1},
      rule.columns};
}

}  // namespace fireline
