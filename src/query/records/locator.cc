#include "query/records/locator.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/error.h"
#include "expr/parser.h"
#include "query/records/stored_issue.h"
#include "records/issue.h"

namespace fireline::records {

Result<std::unique_ptr<Locator>> Locator::Make(const StoredRecords& records) {
  const QueryOptions& options = records.options();
  std::unique_ptr<Locator> locator(new Locator(options));
  if (options.frame_filter.empty()) return locator;
  const Type cause = ElementType(FieldType(records.issue_type(), "causes"));
  locator->schema_.columns = {
      {"issue", records.issue_type().IsNested() ? records.issue_type() : ElementType(IssuesType())},
      {"cause", cause.IsNested() ? cause : ElementType(CausesType())},
      {"cause_pos", TypeId::kBigint},
      {"stack_element", FrameType()},
      {"stack_element_pos", TypeId::kBigint}};
  const Result<Program::Slot> filter =
      ParseExpression(options.frame_filter, options.parameters)
          .and_then([&](const ExprPtr& parsed) {
            return BindPredicate(parsed, {locator->schema_, records.context().now});
          })
          .and_then([&](const ExprPtr& bound) { return locator->program_.Add(bound); });
  if (!filter) return UsageError("--filter: {}", filter.error().message);
  locator->filter_ = *filter;
  locator->requests_ = locator->program_.Inputs(*filter);
  return locator;
}

Type Locator::type() const { return options_.locations_as_text ? TypeId::kString : FrameType(); }

bool Locator::TreatsAlike() const {
  return std::ranges::none_of(requests_, [&](const ColumnRequest& request) {
    const std::string& name = schema_.columns[request.column].name;
    return name == "issue" || name == "cause";
  });
}

Result<bool> Locator::Passes(std::span<const Value* const> inputs) const {
  Batch batch{.rows = 1};
  for (const ColumnRequest& request : requests_) {
    batch.columns.push_back(
        Column::FromValues(schema_.columns[request.column].type, {inputs[request.column], 1}));
  }
  Evaluator evaluator(program_, requests_);
  evaluator.SetBatch(batch);
  return FIRELINE_TRY(evaluator.Evaluate(*filter_))->At(0) == Value::Boolean(true);
}

Result<Value> Locator::Find(const Value& issue) const {
  for (const auto [i, cause] : std::views::enumerate(ElementsOf(FieldIn(issue, "causes")))) {
    for (const auto [j, stored] : std::views::enumerate(ElementsOf(FieldIn(cause, "stack")))) {
      if (stored.is_null()) continue;
      Value frame = FrameValue(stored);
      const Value& name = FieldIn(frame, "className");
      const std::string& fragment = options_.class_fragment;
      if (!fragment.empty() && (name.is_null() || !name.string().contains(fragment))) continue;
      const Value cause_pos = Value::Integer(i);
      const Value frame_pos = Value::Integer(j);
      const std::array<const Value*, 5> inputs = {&issue, &cause, &cause_pos, &frame, &frame_pos};
      if (filter_ && !FIRELINE_TRY(Passes(inputs))) continue;
      return options_.locations_as_text ? Value::String(FrameText(frame)) : frame;
    }
  }
  return Value::Null(type());
}

}  // namespace fireline::records
