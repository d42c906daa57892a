#include "verify/rows/judged_rows.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "expr/logic.h"
#include "rules/trace.h"

namespace fireline {
namespace {

void AddRowResult(const RuleResult& result, const ExprPtr& passes, JudgedRows& judged) {
  const std::optional<CheckMembership>& check = result.trace->rule.check;
  const std::string& name = check && !check->description.empty() ? check->description : result.name;
  const auto known = std::ranges::find_if(
      judged.row_results, [&](const auto& column) { return EqualsIgnoreCase(column.first, name); });
  if (known == judged.row_results.end()) {
    judged.row_results.emplace_back(name, passes);
  } else {
    known->second = And(known->second, passes);
  }
}

}  // namespace

Result<JudgedRows> JudgedRows::Open(const Source& source, const Report& report, Wanted wanted) {
  Dataset& dataset = *source.dataset;
  const BindContext context{dataset.schema(), source.now, dataset.KnowsMoreFunctions()};
  JudgedRows judged{.own_columns = dataset.schema().columns.size(), .now = source.now};
  if (source.where && judged.own_columns > 0)
    judged.where = FIRELINE_TRY(BindPredicate(source.where, context));

  MeasureSet marks;
  Schema marked = dataset.schema();
  const Marker mark = [&](Measure failures) {
    failures.filter = And(judged.where, failures.filter);
    const std::size_t column = judged.own_columns + marks.Add(std::move(failures));
    if (column == marked.columns.size()) AddColumn(marked, TypeId::kBoolean);
    return ColumnOf(marked, column, CellView::kTyped);
  };
  for (const RuleResult& result : report.results) {
    // The rules of a file without columns were bound to columns that it lacks.
    if (judged.own_columns == 0) break;
    if (auto fault = wanted.faults ? FaultOf(result, context, mark) : std::nullopt)
      judged.faults.push_back(*std::move(fault));
    if (const ExprPtr passes =
            wanted.row_results ? RowLevelResultOf(result, context, mark) : nullptr)
      AddRowResult(result, passes, judged);
  }
  judged.rows = FIRELINE_TRY(dataset.Mark(marks.measures()));
  return judged;
}

}  // namespace fireline
