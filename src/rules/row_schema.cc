#include <utility>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "expr/logic.h"
#include "rules/row_plan.h"
#include "rules/row_predicates.h"

namespace fireline {

Result<RowPlan> PlanRowSchema(const RowSchemaTest& test, const RuleContext& context) {
  const Schema& schema = context.bind.schema;
  std::vector<ExprPtr> valid;
  std::vector<ExprPtr> shown;
  std::vector<std::string> names;
  for (const RowSchemaTest::Column& column : test.columns) {
    const ExprPtr cell = FIRELINE_TRY(BindColumnKey(column.name, context.bind));
    const ExprPtr present = IsPresent(cell, schema);
    const ExprPtr passes = FIRELINE_TRY(Passes(column, context.bind));
    valid.push_back(column.nullable ? Or(IsNotTrue(present), passes) : And(present, passes));
    shown.push_back(ShownView(cell, schema));
    names.push_back(column.name);
  }
  ExprPtr all_valid;
  for (const ExprPtr& each : valid) all_valid = And(all_valid, each);
  RowPlan plan = CountFailures(nullptr, all_valid, std::move(shown), names, context.examples);

  const std::size_t first = plan.recipe.measures.size();
  for (const ExprPtr& each : valid) plan.recipe.measures.push_back(CountWhere(IsNotTrue(each)));
  plan.recipe.judges_misfits = true;
  plan.recipe.compute = [count = plan.recipe.compute, names, first](const States& states) {
    RowTally tally = count(states);
    std::vector<std::string> culprits;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (const std::int64_t rows = states.Count(first + i); rows > 0)
        culprits.push_back(fmt::format("{} in {}", WithCommas(rows), Quoted(names[i])));
    }
    if (!culprits.empty()) tally.remark = "bad cells: " + DisplayList(culprits, 12);
    return tally;
  };
  return plan;
}

}  // namespace fireline
