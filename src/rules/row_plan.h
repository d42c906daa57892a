#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "rules/judge.h"

namespace fireline {

struct RowTally {
  std::int64_t checked = 0;
  std::int64_t failing = 0;
  std::vector<std::vector<Value>> examples;
  std::string remark;         ///< What the message says after the counts.
  bool remark_fails = false;  ///< Whether that fails the rule, whatever the counts.
  std::string error;          ///< Why the counts mean nothing.
  Observation observation;
};

/// How one kind of row rule counts its rows.
struct RowPlan {
  Recipe<RowTally> recipe;
  std::vector<std::string> shown;  ///< The names of an example's values.
  std::vector<ExprPtr> cells;      ///< Those values, if the failures are a count.
};

/// A null `applies` stands for every row.
RowPlan CountFailures(const ExprPtr& applies, const ExprPtr& passes, std::vector<ExprPtr> shown,
                      std::vector<std::string> names, std::size_t examples);

/// A cell that does not parse can only be shown as text.
ExprPtr ShownView(const ExprPtr& column, const Schema& schema);

Result<std::vector<ExprPtr>> BindKeys(const Rule& rule, const BindContext& context);

/// True for the rows that a test of these columns applies to; null for all.
ExprPtr RowsKept(Skips skips, std::span<const ExprPtr> columns, const Schema& schema);

/// Has the tally's observation filled in.
Status AddListing(const Listing& listing, const Rule& rule, const RuleContext& context,
                  RowPlan& plan);

Result<std::vector<ExprPtr>> BindFormulaColumns(const FormulaTest& test, const Rule& rule,
                                                const BindContext& context);
/// For a test that has its `passes`.
Result<RowPlan> PlanFormula(const FormulaTest& test, const Rule& rule, const RuleContext& context);
Result<RowPlan> PlanDatasetMatch(const DatasetMatchTest& test, const Rule& rule,
                                 const RuleContext& context);
Result<RowPlan> PlanRowSchema(const RowSchemaTest& test, const RuleContext& context);
Result<RowPlan> PlanOrder(const OrderTest& test, const Rule& rule, const RuleContext& context);

}  // namespace fireline
