#include "verify/rows/misfit_issues.h"

#include <map>

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "expr/logic.h"
#include "fireline/records.h"
#include "rules/trace.h"
#include "verify/misfits.h"

namespace fireline {

std::vector<RowIssue> MisfitIssues(const JudgedRows& judged, const Report& report,
                                   const ExprPtr& bad) {
  const Schema& schema = judged.rows->schema();
  std::map<std::size_t, std::vector<ExprPtr>> scopes;  // The rows in which each column was read.
  const auto add = [&](const ExprPtr& expr, const ExprPtr& rows) {
    for (const std::size_t column : ColumnsWithMisfits(expr, schema))
      scopes[column].push_back(rows ? rows : Literal(Value::Boolean(true)));
  };
  add(judged.where, nullptr);
  for (const RuleResult& result : report.results) {
    if (result.severity != Severity::kError || result.status != Verdict::kFail) continue;
    for (const RuleResult* leaf : LeavesOf({&result, 1})) {
      const RuleTrace& trace = *leaf->trace;
      if (!trace.met_misfit || !JudgesRows(trace.rule)) continue;
      add(trace.where, judged.where);
      std::vector<ExprPtr> read = trace.by;
      for (const Measure& measure : trace.measures) {
        read.append_range(measure.args);
        read.push_back(measure.filter);
      }
      for (const ExprPtr& expr : read) add(expr, And(judged.where, trace.where));
    }
  }

  std::vector<RowIssue> issues;
  for (const auto& [index, rows] : scopes) {
    const ExprPtr typed = ColumnOf(schema, index, CellView::kTyped);
    const ExprPtr text = ColumnOf(schema, index, CellView::kText);
    const std::string& name = typed->name;
    const std::string type = typed->type.ToString();
    const ExprPtr matters = Predicate("not", {Or(bad, IsNotTrue(AnyOf(rows)))});
    issues.push_back(
        {.id = fmt::format("{:08x}", XXH32(name.data(), name.size(), 0)),
         .name = fmt::format("{} can be read as {}", name, type),
         .rule = "readable",
         .fails = And(IsMisfit(schema, index), matters),
         .reason = Literal(Value::String(fmt::format("{} cannot be read as {}", name, type))),
         .details =
             TypedCall("concat", {Literal(Value::String(name + " = ")), text}, TypeId::kString),
         .feature = records::feature::kInvalid});
  }
  return issues;
}

}  // namespace fireline
