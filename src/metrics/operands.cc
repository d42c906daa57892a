#include "metrics/operands.h"

#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "expr/logic.h"

namespace fireline {
namespace {

bool Suits(const Type& type, Accepts accepts) {
  if (type.id() == TypeId::kNull) return true;
  switch (accepts) {
    case Accepts::kFlat:
      return !type.IsNested();
    case Accepts::kNumbers:
      return type.IsNumeric();
    case Accepts::kOrdered:
      return type.IsNumeric() || type.IsTemporal();
    case Accepts::kTimes:
      return type.IsTemporal();
    case Accepts::kText:
      return type.id() == TypeId::kString;
    case Accepts::kAnything:
      break;
  }
  return true;
}

ExprPtr TextViewOf(const ExprPtr& operand, const Schema& schema) {
  return ParsedCellsOf(operand, schema) ? ColumnOf(schema, operand->column, CellView::kText)
                                        : operand;
}

}  // namespace

Result<ExprPtr> BindOperand(const std::string& key, Accepts accepts, std::string_view user,
                            const BindContext& context) {
  ExprPtr column = FIRELINE_TRY(BindColumnKey(key, context));
  if (Suits(column->type, accepts)) return column;
  ExprPtr other_view = accepts == Accepts::kText ? TextViewOf(column, context.schema)
                                                 : TypedViewOf(column, context.schema);
  if (Suits(other_view->type, accepts)) return other_view;
  static constexpr std::array<std::string_view, 6> kNeeds = {
      "",    "a column that is not nested", "numbers", "numbers or times", "dates or timestamps",
      "text"};
  return EvaluationError("column {} is of type {}, but {} needs {}", Quoted(key),
                         Printable(column->type.ToString(), 80), user,
                         kNeeds.at(std::to_underlying(accepts)));
}

ExprPtr TypedViewOf(const ExprPtr& operand, const Schema& schema) {
  return ParsedCellsOf(operand, schema) ? ColumnOf(schema, operand->column, CellView::kTyped)
                                        : operand;
}

ExprPtr IsPresent(const ExprPtr& operand, const Schema& schema) {
  return IsNotNull(TextViewOf(operand, schema));
}

ExprPtr AnyPresent(std::span<const ExprPtr> operands, const Schema& schema) {
  if (operands.empty()) return nullptr;
  std::vector<ExprPtr> tests;
  for (const ExprPtr& operand : operands) tests.push_back(IsPresent(operand, schema));
  return AnyOf(tests);
}

ExprPtr AsDouble(const ExprPtr& number) {
  return number->type.id() == TypeId::kDouble ? number
                                              : TypedCall("cast", {number}, TypeId::kDouble);
}

}  // namespace fireline
