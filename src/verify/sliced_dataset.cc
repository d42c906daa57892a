#include "verify/sliced_dataset.h"

#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "expr/guard.h"
#include "expr/logic.h"
#include "expr/parser.h"
#include "metrics/operands.h"
#include "verify/misfits.h"
#include "verify/question.h"

namespace fireline {
namespace {

/// Takes the slice off the front of each group.
std::map<Value, GroupedStates> SplitBySlice(GroupedStates states) {
  std::map<Value, GroupedStates> slices;
  for (auto& [group, state] : states)
    slices[group.front()].emplace(Group(group.begin() + 1, group.end()), std::move(state));
  return slices;
}

}  // namespace

SlicedDataset::SlicedDataset(const Source& source, std::string by, Parameters parameters,
                             bool shows_cells)
    : source_(&source),
      whole_(source.dataset.get()),
      by_(std::move(by)),
      parameters_(std::move(parameters)),
      shows_cells_(shows_cells) {}

Result<Answers> SlicedDataset::Ask(std::span<const Measure> measures, const ExprPtr& where) {
  if (shown_) return AskShownSlice(measures, where);
  if (answered_schema_ != schema()) FIRELINE_TRY(AskEverySlice(measures));
  return Answers(measures.size());
}

Result<ExprPtr> SlicedDataset::BindKey() const {
  const BindContext context{schema(), source_->now, KnowsMoreFunctions()};
  const Result<ExprPtr> column = BindColumnKey(by_, context);
  if (column) {
    const ExprPtr typed = TypedViewOf(*column, schema());
    if (typed->type.id() == TypeId::kTimestamp) return TypedCall("cast", {typed}, TypeId::kDate);
    return typed->type.id() == TypeId::kDate ? typed : *column;
  }
  if (!by_.contains('(')) return column;
  const ExprPtr expression = FIRELINE_TRY(ParseExpression(by_, parameters_));
  FIRELINE_TRY(CheckCalls(expression));
  return fireline::Bind(expression, context);
}

Status SlicedDataset::Bind() {
  const auto about = [](const char* flag) {
    return [flag](const Error& error) {
      return Error{error.kind == ErrorKind::kRefused ? error.kind : ErrorKind::kUsage,
                   fmt::format("{}: {}", flag, error.message)};
    };
  };
  key_ = FIRELINE_TRY(BindKey().transform_error(about("--by")));
  const Type& type = key_->type;
  if (!type.IsTemporal() && !type.IsIntegral() && type.id() != TypeId::kString &&
      type.id() != TypeId::kNull) {
    return UsageError("--by needs a date or a time, and {} is of type {}", by_, type.ToString());
  }
  if (source_->where) {
    const BindContext context{schema(), source_->now, KnowsMoreFunctions()};
    where_ = FIRELINE_TRY(BindPredicate(source_->where, context).transform_error(about("--where")));
  }
  return {};
}

Status SlicedDataset::AskEverySlice(std::span<const Measure> measures) {
  const Schema asked_schema = schema();
  if (const Status bound = Bind(); !bound) {
    LookForMoreColumns();
    return schema() == asked_schema ? bound : Status();
  }
  MeasureSet sliced;
  std::map<std::size_t, std::size_t> numbers;
  for (Measure measure : measures) {
    if (measure.kind == Measure::Kind::kQuery) continue;
    const std::size_t number = NumberOf(measure);
    measure.by.insert(measure.by.begin(), key_);
    numbers[sliced.Add(std::move(measure))] = number;
  }
  const Question sizes({{CountWhere()}}, nullptr, {key_}, sliced);
  // A cell that does not parse would drop its row from its day.
  const auto misfits = FindMisfits(std::array{key_, where_}, asked_schema, shows_cells_);
  const Question misfit(misfits.measures, nullptr, {}, sliced);

  Answers answers = FIRELINE_TRY(whole_->Ask(sliced.measures(), where_));
  if (schema() != asked_schema) return {};
  FIRELINE_TRY(misfit.Check(answers));
  if (const std::optional<std::string> found = misfits.compute(misfit.StatesOf(answers)))
    return SourceError("the rows cannot be told apart by day: {}", *found);
  if (const Status counted = sizes.Check(answers); !counted)
    return UsageError("--by: {}", counted.error().message);

  slices_.clear();
  for (const Group& slice : sizes.Groups(answers))
    slices_[slice.front()] = sizes.StatesOf(answers, slice).Count(0);
  answers_.clear();
  for (const auto& [index, number] : numbers)
    answers_.emplace(number, std::move(answers[index]).transform(SplitBySlice));
  answered_schema_ = asked_schema;
  return {};
}

Result<Answers> SlicedDataset::AskShownSlice(std::span<const Measure> measures,
                                             const ExprPtr& where) {
  if (answered_schema_ != schema()) {
    answers_.clear();
    FIRELINE_TRY(Bind());
  }
  Answers answers(measures.size());
  std::vector<Measure> unanswered;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const auto known = where ? answers_.end() : answers_.find(NumberOf(measures[i]));
    if (known == answers_.end()) {
      unanswered.push_back(measures[i]);
      places.push_back(i);
      continue;
    }
    answers[i] = known->second.transform([&](const StatesBySlice& slices) {
      const auto found = slices.find(*shown_);
      return found == slices.end() ? GroupedStates() : found->second;
    });
  }
  if (unanswered.empty()) return answers;
  ++rereads_;
  const ExprPtr in_slice = Predicate("=", {key_, Literal(*shown_)});
  Answers read = FIRELINE_TRY(whole_->Ask(unanswered, And(And(where_, in_slice), where)));
  for (std::size_t i = 0; i < read.size(); ++i) answers[places[i]] = std::move(read[i]);
  return answers;
}

std::size_t SlicedDataset::NumberOf(Measure measure) {
  // A set would share a measure that sends more than another, and never a lookup.
  const Reference& reference = measure.reference;
  measure.sql +=
      fmt::format("\n{} {} {} {} {} {:?} {:?} {}", std::to_underlying(measure.kind),
                  measure.examples, measure.top_bins, measure.higher_moments, measure.quantiles,
                  reference.source, reference.table, reference.columns);
  measure.kind = Measure::Kind::kQuery;
  measure.quantiles.clear();
  return numbered_.Add(std::move(measure));
}

}  // namespace fireline
