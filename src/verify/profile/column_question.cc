#include "verify/profile/column_question.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/error.h"
#include "core/floating.h"
#include "core/text.h"
#include "expr/logic.h"
#include "metrics/operands.h"
#include "verify/misfits.h"
#include "verify/sketches.h"

namespace fireline {
namespace {

DataClass DeclaredClass(const Type& type) {
  if (type.IsIntegral())
    return type.id() == TypeId::kTinyint ? DataClass::kUnknown : DataClass::kIntegral;
  if (type.IsNumeric()) return DataClass::kFractional;
  if (type.id() == TypeId::kBoolean) return DataClass::kBoolean;
  return type.id() == TypeId::kTimestamp ? DataClass::kString : DataClass::kUnknown;
}

DataClass SpeltClass(std::int64_t present, std::int64_t numbers, std::int64_t integers,
                     std::int64_t booleans) {
  if (present == 0) return DataClass::kUnknown;
  if (booleans == present) return DataClass::kBoolean;
  if (integers == present) return DataClass::kIntegral;
  return numbers == present ? DataClass::kFractional : DataClass::kString;
}

/// A string column has the statistics of numbers only if it holds nothing else.
bool IsMeasurable(const ColumnProfile& profile) {
  return profile.type.id() != TypeId::kString || profile.data_class == DataClass::kIntegral ||
         profile.data_class == DataClass::kFractional;
}

std::optional<Value> ShownExtreme(const Value& extreme) {
  if (extreme.is_null()) return std::nullopt;
  if (!extreme.type().IsFloating()) return extreme;
  const double number = extreme.floating();
  const bool is_float = extreme.type().id() == TypeId::kFloat;
  return Value::Double(Canonical(is_float ? WidenByDigits(static_cast<float>(number)) : number));
}

}  // namespace

class ColumnQuestion::Planner {
 public:
  Planner(const BindContext& context, MeasureSet& measures, std::vector<Part>& parts)
      : context_(context), measures_(measures), parts_(parts) {}

  void Plan(const ExprPtr& value) {
    const Type& type = value->type;
    Add("nulls", {CountWhere(IsPresent(value, context_.schema))},
        [](const States& states, ColumnProfile& profile) { profile.present = states.Count(0); });
    if (type.IsNested() || type.id() == TypeId::kNull) return;
    AddDistinct(value);
    Status planned;
    if (type.IsNumeric()) planned = AddNumbers(value, nullptr);
    if (type.IsTemporal()) planned = AddTimes(value);
    if (type.id() == TypeId::kString) planned = AddText(value);
    if (!planned) parts_.push_back({"statistics", std::unexpected(planned.error())});
  }

 private:
  using enum Measure::Kind;

  void Add(std::string statistic, const std::vector<Measure>& measures, Reader read,
           const ExprPtr& filter = nullptr) {
    parts_.push_back(
        {std::move(statistic), Question(measures, filter, {}, measures_), std::move(read)});
  }

  void AddDistinct(const ExprPtr& value) {
    Add("distinct values", {{kDistinctSketch, {value}}},
        [](const States& states, ColumnProfile& profile) {
          profile.approx_distinct = DistinctIn(states);
        });
  }

  void AddExtremes(const ExprPtr& value, const ExprPtr& filter) {
    const auto read = [](const States& states, ColumnProfile& profile) {
      if (!IsMeasurable(profile)) return;
      profile.minimum = ShownExtreme(states.Get<ExtremesState>(0).min);
      profile.maximum = ShownExtreme(states.Get<ExtremesState>(1).max);
    };
    Add("extremes", {{kMinimum, {value}}, {kMaximum, {value}}}, read, filter);
  }

  void AddPercentiles(const ExprPtr& number, const ExprPtr& filter) {
    const auto read = [](const States& states, ColumnProfile& profile) {
      const std::vector<double> all = PercentilesIn(states);
      if (IsMeasurable(profile) && !all.empty())
        profile.percentiles.assign(all.begin() + 1, all.end() - 1);
    };
    Add("percentiles", {PercentilesOf(number)}, read, filter);
  }

  Status AddNumbers(const ExprPtr& value, const ExprPtr& filter) {
    AddExtremes(value, filter);
    const auto read_sum = [type = value->type](const States& states, ColumnProfile& profile) {
      if (!IsMeasurable(profile)) return;
      profile.sum = states.Get<SumState>(0).Total(type);
      profile.mean = states.Get<SumState>(0).Mean(type);
    };
    Add("sum and mean", {{kSum, {value}}}, read_sum, filter);
    const auto read_spread = [](const States& states, ColumnProfile& profile) {
      const auto& moments = states.Get<MomentsState>(0);
      if (IsMeasurable(profile) && moments.count > 0)
        profile.standard_deviation = std::sqrt(moments.m2 / static_cast<double>(moments.count));
    };
    const ExprPtr number = AsDouble(value);
    Add("standard deviation", {{kMoments, {number}}}, read_spread, filter);
    ExprPtr is_finite = filter;
    // On converted text, this test would convert every cell, not just the filter's.
    if (value->type.IsFloating() && !filter) {
      const ExprPtr greatest = Literal(Value::Double(std::numeric_limits<double>::max()));
      is_finite =
          FIRELINE_TRY(BindPredicate(Call("<=", {Call("abs", {number}), greatest}), context_));
    }
    AddPercentiles(number, is_finite);
    return {};
  }

  Status AddTimes(const ExprPtr& value) {
    AddExtremes(value, nullptr);
    const ExprPtr seconds = Cast(Cast(value, TypeId::kTimestamp), TypeId::kDouble);
    AddPercentiles(FIRELINE_TRY(Bind(seconds, context_)), nullptr);
    return {};
  }

  Status AddText(const ExprPtr& value) {
    const ExprPtr length = FIRELINE_TRY(Bind(Call("length", {value}), context_));
    Add("lengths", {{kMinimum, {length}}, {kMaximum, {length}}},
        [](const States& states, ColumnProfile& profile) {
          if (states.Get<ExtremesState>(0).min.is_null()) return;
          profile.min_length = states.Get<ExtremesState>(0).min.integer();
          profile.max_length = states.Get<ExtremesState>(1).max.integer();
        });

    // It numbers the classes as `DataClass` does.
    const ExprPtr spelt = Call("fireline_data_type", {Cast(value, TypeId::kString)});
    const auto spells = [&](DataClass wanted) {
      const ExprPtr number = Literal(Value::Integer(std::to_underlying(wanted), TypeId::kInt));
      return BindPredicate(Call("=", {spelt, number}), context_);
    };
    const ExprPtr is_integer = FIRELINE_TRY(spells(DataClass::kIntegral));
    const ExprPtr is_number = Or(is_integer, FIRELINE_TRY(spells(DataClass::kFractional)));
    const ExprPtr is_boolean = FIRELINE_TRY(spells(DataClass::kBoolean));
    Add("type", {CountWhere(is_number), CountWhere(is_integer), CountWhere(is_boolean)},
        [](const States& states, ColumnProfile& profile) {
          profile.data_class =
              SpeltClass(profile.present, states.Count(0), states.Count(1), states.Count(2));
        });
    // Asked before the class is known, which spares a scan. Other cells are never converted.
    return AddNumbers(FIRELINE_TRY(Bind(Cast(value, TypeId::kDouble), context_)), is_number);
  }

  const BindContext& context_;
  MeasureSet& measures_;
  std::vector<Part>& parts_;
};

ColumnQuestion::ColumnQuestion(std::size_t column, const BindContext& context, MeasureSet& measures)
    : column_(context.schema.columns[column]) {
  const ExprPtr value = NaturalView(context.schema, column);
  Planner(context, measures, parts_).Plan(value);
  if (column_.parsed && column_.parsed->has_misfits)
    misfits_ = Question({{CountWhere(IsMisfit(context.schema, column))}}, nullptr, {}, measures);
}

ColumnProfile ColumnQuestion::Read(const Answers& answers, std::vector<std::string>& notes) const {
  ColumnProfile profile{column_.name, column_.type, DeclaredClass(column_.type)};
  for (const auto& [statistic, question, read] : parts_) {
    const Status answered =
        question.and_then([&](const Question& asked) { return asked.Check(answers); });
    if (answered) {
      read(question->StatesOf(answers), profile);
    } else {
      notes.push_back(fmt::format("the {} of column {} could not be measured: {}", statistic,
                                  Quoted(column_.name), answered.error().message));
    }
  }
  const std::int64_t misfits =
      misfits_ && misfits_->Check(answers) ? misfits_->StatesOf(answers).Count(0) : 0;
  if (misfits > 0) {
    notes.push_back(fmt::format(
        "{} of {} in column {} cannot be read as {}, so {}", WithCommas(misfits),
        Counted(profile.present, "value"), Quoted(column_.name), column_.TypedView().ToString(),
        column_.type == column_.TypedView() ? "its statistics are of the rest" : "it is text"));
  }
  return profile;
}

}  // namespace fireline
