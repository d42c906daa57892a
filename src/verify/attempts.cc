#include "verify/attempts.h"

#include "verify/misfits.h"

namespace fireline {

Result<ExprPtr> BindWhere(const ExprPtr& where, const BindContext& context) {
  if (!where) return nullptr;
  Result<ExprPtr> bound = BindPredicate(where, context);
  if (!bound) return Fail(bound.error().kind, "--where: {}", bound.error().message);
  return bound;
}

Result<std::optional<std::string>> FindMisfitsInWhere(Dataset& dataset, const ExprPtr& where,
                                                      const Schema& schema, bool show_cells) {
  const auto recipe = FindMisfits({&where, 1}, schema, show_cells);
  if (recipe.measures.empty()) return std::nullopt;
  MeasureSet measures;
  const Question question(recipe.measures, nullptr, {}, measures);
  const Answers answers = FIRELINE_TRY(dataset.Ask(measures.measures(), nullptr));
  FIRELINE_TRY(question.Check(answers));
  return recipe.compute(question.StatesOf(answers));
}

Result<std::int64_t> RowsCounted(const Question& size, const Answers& answers,
                                 const ExprPtr& where) {
  const Status counted = size.Check(answers);
  if (counted) return size.StatesOf(answers).Count(0);
  if (where) return EvaluationError("--where: {}", counted.error().message);
  return SourceError("the rows cannot be counted: {}", counted.error().message);
}

}  // namespace fireline
