#include "verify/rows/misfit_issues.h"

#include <map>

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "expr/logic.h"
#include "fireline/records.h"
#include "metrics/operands.h"
#include "rules/trace.h"

namespace fireline {
namespace {

/// For each column whose misfits matter, the filters of the rows in which they do.
class MisfitScopes {
 public:
  explicit MisfitScopes(const Schema& schema) : schema_(schema) {}

  void Add(const ExprPtr& expr, const ExprPtr& rows) {
    for (const ExprPtr& column : ColumnsOf(expr)) {
      const ParsedCells* parsed = ParsedCellsOf(column, schema_);
      if (parsed != nullptr && parsed->has_misfits && column->view == CellView::kTyped)
        scopes_[column->column].push_back(rows ? rows : Literal(Value::Boolean(true)));
    }
  }

  [[nodiscard]] const auto& by_column() const { return scopes_; }

 private:
  const Schema& schema_;
  std::map<std::size_t, std::vector<ExprPtr>> scopes_;
};

}  // namespace

std::vector<RowIssue> MisfitIssues(const JudgedRows& judged, const Report& report,
                                   const ExprPtr& bad) {
  const Schema& schema = judged.rows->schema();
  MisfitScopes scopes(schema);
  scopes.Add(judged.where, nullptr);
  for (const RuleResult& result : report.results) {
    if (result.severity != Severity::kError || result.status != Verdict::kFail) continue;
    for (const RuleResult* leaf : LeavesOf({&result, 1})) {
      const RuleTrace& trace = *leaf->trace;
      if (!trace.met_misfit || !JudgesRows(trace.rule)) continue;
      scopes.Add(trace.where, judged.where);
      std::vector<ExprPtr> read = trace.by;
      for (const Measure& measure : trace.measures) {
        read.append_range(measure.args);
        read.push_back(measure.filter);
      }
      for (const ExprPtr& expr : read) scopes.Add(expr, And(judged.where, trace.where));
    }
  }

  std::vector<RowIssue> issues;
  for (const auto& [index, rows] : scopes.by_column()) {
    const ExprPtr typed = ColumnOf(schema, index, CellView::kTyped);
    const ExprPtr text = ColumnOf(schema, index, CellView::kText);
    const std::string& name = typed->name;
    const std::string type = typed->type.ToString();
    const ExprPtr matters = Predicate("not", {Or(bad, IsNotTrue(AnyOf(rows)))});
    issues.push_back(
        {.id = fmt::format("{:08x}", XXH32(name.data(), name.size(), 0)),
         .name = fmt::format("{} can be read as {}", name, type),
         .rule = "readable",
         .fails = And(And(IsNotNull(text), IsNull(typed)), matters),
         .reason = Literal(Value::String(fmt::format("{} cannot be read as {}", name, type))),
         .details =
             TypedCall("concat", {Literal(Value::String(name + " = ")), text}, TypeId::kString),
         .feature = records::feature::kInvalid});
  }
  return issues;
}

}  // namespace fireline
