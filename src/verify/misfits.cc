#include "verify/misfits.h"

#include <fmt/format.h>

#include "core/display.h"
#include "core/text.h"
#include "expr/logic.h"
#include "metrics/operands.h"

namespace fireline {
namespace {

std::string TellMisfits(const SchemaColumn& column, std::int64_t count, const SampleState& first,
                        bool show_cells) {
  const Type& type = column.TypedView();
  const bool is_pinned = column.type == type;
  const std::string wanted =
      type.IsNumeric() && !is_pinned ? "a number" : "a valid " + type.ToString();
  const std::string place =
      first.first_place.empty() ? "" : fmt::format("on {}, ", first.first_place);
  const std::string cell =
      show_cells && !first.rows.empty() ? DisplayCell(first.rows[0][0]) : "a cell";
  std::string message =
      fmt::format("{}{} in column {} is not {}", place, cell, Quoted(column.name), wanted);
  if (count > 1)
    message +=
        fmt::format(", nor {} {}", count == 2 ? "is" : "are", Counted(count - 1, "other cell"));
  return message;
}

void AddColumnsWithMisfits(const ExprPtr& expr, const Schema& schema,
                           std::set<std::size_t>& columns) {
  const ParsedCells* parsed = ParsedCellsOf(expr, schema);
  if (parsed != nullptr && parsed->has_misfits && expr->view == CellView::kTyped &&
      !expr->forgives_misfits)
    columns.insert(expr->column);
  for (const ExprPtr& arg : expr->args) AddColumnsWithMisfits(arg, schema, columns);
}

}  // namespace

std::set<std::size_t> ColumnsWithMisfits(const ExprPtr& expr, const Schema& schema) {
  std::set<std::size_t> columns;
  if (expr) AddColumnsWithMisfits(expr, schema, columns);
  return columns;
}

ExprPtr IsMisfit(const Schema& schema, std::size_t column) {
  return And(IsNotNull(ColumnOf(schema, column, CellView::kText)),
             IsNull(ColumnOf(schema, column, CellView::kTyped)));
}

Recipe<std::optional<std::string>> FindMisfits(std::span<const ExprPtr> exprs, const Schema& schema,
                                               bool show_cells) {
  std::set<std::size_t> suspects;
  for (const ExprPtr& expr : exprs) suspects.merge(ColumnsWithMisfits(expr, schema));
  Recipe<std::optional<std::string>> recipe;
  std::vector<SchemaColumn> columns;
  for (const std::size_t column : suspects) {
    const ExprPtr text = ColumnOf(schema, column, CellView::kText);
    const ExprPtr is_misfit = IsMisfit(schema, column);
    recipe.measures.push_back(CountWhere(is_misfit));
    recipe.measures.push_back(
        {.kind = Measure::Kind::kSample, .args = {text}, .filter = is_misfit, .examples = 1});
    columns.push_back(schema.columns[column]);
  }
  recipe.compute = [columns, show_cells](const States& states) -> std::optional<std::string> {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (const std::int64_t count = states.Count(2 * i); count > 0) {
        return TellMisfits(columns[i], count, states.Get<SampleState>((2 * i) + 1), show_cells);
      }
    }
    return std::nullopt;
  };
  return recipe;
}

}  // namespace fireline
