#include <utility>

#include "core/error.h"
#include "metrics/operands.h"
#include "rules/row_plan.h"

namespace fireline {

Result<RowPlan> PlanOrder(const OrderTest& test, const Rule& rule, const RuleContext& context) {
  const Schema& schema = context.bind.schema;
  const auto bind = [&](const std::string& key) {
    return BindOperand(key, Accepts::kFlat, rule.key, context.bind);
  };
  const ExprPtr value = FIRELINE_TRY(bind(rule.columns[0]));
  Measure neighbours{.kind = Measure::Kind::kNeighbours,
                     .args = {value},
                     .examples = context.examples,
                     .trend = {test.increasing, test.strictly}};
  for (const std::string& key : test.order_by) neighbours.args.push_back(FIRELINE_TRY(bind(key)));
  const auto tally = [](const States& states) {
    const auto& state = states.Get<NeighboursState>(1);
    return RowTally{states.Count(0), state.out_of_order, state.examples.rows};
  };
  return RowPlan{{.measures = {CountWhere(IsPresent(value, schema)), std::move(neighbours)},
                  .compute = tally,
                  .failures = 1},
                 rule.columns};
}

}  // namespace fireline
