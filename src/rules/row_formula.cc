#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/logic.h"
#include "rules/row_plan.h"

namespace fireline {
namespace {

RowPlan PlanFittedFormula(const FormulaTest& test, const std::vector<ExprPtr>& columns,
                          const ExprPtr& passes, const Rule& rule, const RuleContext& context) {
  const Schema& schema = context.bind.schema;
  const std::vector<ExprPtr> read = ColumnsOf(passes);
  std::vector<ExprPtr> shown;
  for (const ExprPtr& column : columns) {
    const bool tests_spelling = std::ranges::any_of(read, [&](const ExprPtr& view) {
      return view->view == CellView::kText && view->column == column->column;
    });
    const bool as_text = tests_spelling && columns.size() == 1 && ParsedCellsOf(column, schema);
    shown.push_back(as_text ? ColumnOf(schema, column->column, CellView::kText)
                            : ShownView(column, schema));
  }
  // Only false fails a row.
  return CountFailures(RowsKept(test.skips, columns, schema), IsNotTrue(Predicate("not", {passes})),
                       std::move(shown), rule.columns, context.examples);
}

/// Makes the rule an error if any row that it applies to is unreadable.
void RequireReadable(const ExprPtr& readable, const std::string& fault, RowPlan& plan) {
  std::vector<Measure>& measures = plan.recipe.measures;
  measures.push_back(CountWhere(And(measures.front().filter, IsNotTrue(readable))));
  plan.recipe.compute = [count = std::move(plan.recipe.compute), index = measures.size() - 1,
                         fault](const States& states) {
    RowTally tally = count(states);
    if (const std::int64_t rows = states.Count(index); rows > 0)
      tally.error = fmt::format("{}, in {}", fault, Counted(rows, "row"));
    return tally;
  };
}

}  // namespace

Result<std::vector<ExprPtr>> BindFormulaColumns(const FormulaTest& test, const Rule& rule,
                                                const BindContext& context) {
  std::vector<ExprPtr> columns;
  for (const std::string& key : rule.columns)
    columns.push_back(FIRELINE_TRY(BindOperand(key, test.accepts, rule.key, context)));
  return columns;
}

Result<RowPlan> PlanFormula(const FormulaTest& test, const Rule& rule, const RuleContext& context) {
  const std::vector<ExprPtr> columns = FIRELINE_TRY(BindFormulaColumns(test, rule, context.bind));
  const auto bind = [&](const FormulaTest::Formula& formula) {
    return formula(columns, context.bind).and_then([&](const ExprPtr& predicate) {
      return BindPredicate(predicate, context.bind);
    });
  };
  RowPlan plan = PlanFittedFormula(test, columns, FIRELINE_TRY(bind(test.passes)), rule, context);
  if (test.readable) RequireReadable(FIRELINE_TRY(bind(test.readable)), test.unreadable, plan);
  return plan;
}

}  // namespace fireline
