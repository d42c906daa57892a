#include "rules/row_plan.h"

#include <utility>

#include "core/error.h"
#include "expr/logic.h"

namespace fireline {

RowPlan CountFailures(const ExprPtr& applies, const ExprPtr& passes, std::vector<ExprPtr> shown,
                      std::vector<std::string> names, std::size_t examples) {
  const ExprPtr fails = And(applies, IsNotTrue(passes));
  std::vector<Measure> measures = {CountWhere(applies), CountWhere(fails)};
  const bool sampled = examples > 0 && !shown.empty();
  if (sampled) {
    measures.push_back(
        {.kind = Measure::Kind::kSample, .args = shown, .filter = fails, .examples = examples});
  }
  const auto tally = [sampled](const States& states) {
    RowTally counted{states.Count(0), states.Count(1)};
    if (sampled) counted.examples = states.Get<SampleState>(2).rows;
    return counted;
  };
  return {{.measures = std::move(measures), .compute = tally, .failures = 1},
          std::move(names),
          std::move(shown)};
}

ExprPtr RowsKept(Skips skips, std::span<const ExprPtr> columns, const Schema& schema) {
  if (skips == Skips::kAllNull) return AnyPresent(columns, schema);
  ExprPtr kept;
  for (const ExprPtr& column : columns) {
    if (skips == Skips::kAnyNull) kept = And(kept, IsPresent(column, schema));
  }
  return kept;
}

ExprPtr ShownView(const ExprPtr& column, const Schema& schema) {
  const ParsedCells* parsed = ParsedCellsOf(column, schema);
  if (parsed == nullptr) return column;
  const bool as_text = parsed->has_misfits || schema.columns[column->column].type != parsed->type;
  return ColumnOf(schema, column->column, as_text ? CellView::kText : CellView::kTyped);
}

Result<std::vector<ExprPtr>> BindKeys(const Rule& rule, const BindContext& context) {
  std::vector<ExprPtr> keys;
  keys.reserve(rule.columns.size());
  for (const std::string& key : rule.columns) {
    keys.push_back(FIRELINE_TRY(BindOperand(key, Accepts::kFlat, rule.key, context)));
  }
  return keys;
}

}  // namespace fireline
