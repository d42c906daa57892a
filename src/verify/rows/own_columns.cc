#include "verify/rows/own_columns.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "verify/misfits.h"
#include "verify/question.h"

namespace fireline {

Result<std::vector<Shape>> OwnColumns(const JudgedRows& judged, const ExprPtr& shown,
                                      const std::string& output, std::vector<std::string>& notes) {
  const Schema& schema = judged.rows->schema();
  std::vector<Shape> columns;
  MeasureSet measures;
  std::vector<std::pair<std::size_t, Question>> doubts;
  for (std::size_t i = 0; i < judged.own_columns; ++i) {
    const SchemaColumn& column = schema.columns[i];
    const ExprPtr value = NaturalView(schema, i);
    // Spark cannot write a column without a type.
    const bool is_void = column.type.id() == TypeId::kNull;
    columns.push_back({column.name, is_void ? Literal(Value::Null(TypeId::kString)) : value});
    if (!ColumnsWithMisfits(value, schema).empty()) {
      const Measure misfits = CountWhere(IsMisfit(schema, i));
      doubts.emplace_back(i, Question({&misfits, 1}, shown, {}, measures));
    }
  }
  if (doubts.empty()) return columns;
  const Answers answers = FIRELINE_TRY(judged.rows->Ask(measures.measures()));
  for (const auto& [i, question] : doubts) {
    FIRELINE_TRY(question.Check(answers));
    const std::int64_t misfits = question.StatesOf(answers).Count(0);
    if (misfits == 0) continue;
    notes.push_back(fmt::format("in {}, column {} is text, to keep {} that cannot be read as {}",
                                output, Quoted(columns[i].name), Counted(misfits, "cell"),
                                columns[i].value->type.ToString()));
    columns[i].value = ColumnOf(schema, i, CellView::kText);
  }
  return columns;
}

void AppendColumn(Shape column, std::vector<Shape>& columns, std::vector<std::string>& notes) {
  const auto find = [&](const std::string& name) {
    return std::ranges::find_if(
        columns, [&](const Shape& other) { return EqualsIgnoreCase(other.name, name); });
  };
  if (const auto clash = find(column.name); clash != columns.end()) {
    int number = 1;
    while (find(fmt::format("{}_{}", clash->name, number)) != columns.end()) ++number;
    const std::string renamed = fmt::format("{}_{}", clash->name, number);
    notes.push_back(fmt::format("the source's column {} is written as {}", Quoted(clash->name),
                                Quoted(renamed)));
    clash->name = renamed;
  }
  columns.push_back(std::move(column));
}

}  // namespace fireline
