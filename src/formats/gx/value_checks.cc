#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "expr/logic.h"
#include "formats/gx/lowering.h"
#include "rules/row_predicates.h"
#include "rules/row_wording.h"

namespace fireline::gx {
namespace {

/// For `parse_strings_as_datetimes`: the wording of a test, with a formula on the cast value.
FormulaTest OnTimes(const RowRule::Test& test, const Rule& rule, FormulaTest::Formula passes) {
  RowWording wording = WordingOf(test, rule);
  const auto on_time = [passes = std::move(passes)](std::span<const ExprPtr> columns,
                                                    const BindContext& context) -> Result<ExprPtr> {
    const ExprPtr time = FIRELINE_TRY(Bind(Cast(columns[0], TypeId::kTimestamp), context));
    return And(IsNotNull(time), FIRELINE_TRY(passes({&time, 1}, context)));
  };
  return {on_time, std::move(wording.claim), std::move(wording.one_fails),
          std::move(wording.many_fail)};
}

Status NotBeNull(Lowering& entry) {
  entry.expectation.shape = Expectation::Shape::kAllRows;
  return entry.Native("not_null", NotNullTest{});
}

Status BeNull(Lowering& entry) {
  entry.expectation.shape = Expectation::Shape::kAllRows;
  FormulaTest test = Being("null", true, [](auto columns, const BindContext&) -> Result<ExprPtr> {
    return Call("isnull", {columns[0]});
  });
  test.accepts = Accepts::kAnything;
  test.skips = Skips::kNone;
  return entry.Set(std::move(test));
}

Status BeBetween(Lowering& entry) {
  RangeTest range = FIRELINE_TRY(ReadBounds(entry.kwargs));
  if (!range.low && !range.high) return EvaluationError("it needs min_value or max_value");
  for (const TypeId type : {TypeId::kDouble, TypeId::kTimestamp}) {
    const auto value_of = [&](const Constant& end) {
      return end.quoted == (type == TypeId::kTimestamp) ? end.For(type) : std::nullopt;
    };
    const std::optional<Value> high = range.high.and_then(value_of);
    if (high && range.low.and_then(value_of) > high)
      return EvaluationError("min_value {} is above max_value {}", range.low->text,
                             range.high->text);
  }
  // To Spark, NaN is above every number.
  range.allows_nan = !range.high && !range.low->quoted;
  if (!FIRELINE_TRY(entry.kwargs.Flag("parse_strings_as_datetimes")))
    return entry.Native("between", range, EndsOf(range));
  return entry.Set(OnTimes(range, entry.rule, [range](auto times, const BindContext& context) {
    return InRange(range, times[0], "as a time", context);
  }));
}

template <bool allowed>
Status BeInSet(Lowering& entry) {
  if (allowed && entry.kwargs.IsGivenAsNull("value_set")) {
    return entry.Set(Being("anything", true, [](auto, const BindContext&) -> Result<ExprPtr> {
      return Literal(Value::Boolean(true));
    }));
  }
  const SetTest set{FIRELINE_TRY(entry.kwargs.Members("value_set")), allowed};
  if (!FIRELINE_TRY(entry.kwargs.Flag("parse_strings_as_datetimes")) || set.members.empty())
    return entry.Native(allowed ? "in" : "not_in", set, set.members);
  const auto passes = [set](auto times, const BindContext& context) -> Result<ExprPtr> {
    std::vector<ExprPtr> operands = {times[0]};
    for (const Constant& member : set.members)
      operands.push_back(FIRELINE_TRY(LiteralFor(member, times[0]->type, "as a time")));
    const ExprPtr is_member = Call("in", operands);
    return BindPredicate(allowed ? is_member : Call("not", {is_member}), context);
  };
  return entry.Set(OnTimes(set, entry.rule, passes));
}

template <bool increasing>
Status BeOrdered(Lowering& entry) {
  return entry.Native(increasing ? "increasing" : "decreasing",
                      OrderTest{increasing, FIRELINE_TRY(entry.kwargs.Flag("strictly"))});
}

}  // namespace

Result<RangeTest> ReadBounds(Kwargs& kwargs) {
  RangeTest range{FIRELINE_TRY(kwargs.Bound("min_value")), FIRELINE_TRY(kwargs.Bound("max_value"))};
  range.excludes_low = FIRELINE_TRY(kwargs.Flag("strict_min")) && range.low;
  range.excludes_high = FIRELINE_TRY(kwargs.Flag("strict_max")) && range.high;
  return range;
}

std::vector<Constant> EndsOf(const RangeTest& range) {
  std::vector<Constant> ends;
  if (range.low) ends.push_back(*range.low);
  if (range.high) ends.push_back(*range.high);
  return ends;
}

FormulaTest Being(std::string_view what, bool wanted, FormulaTest::Formula passes) {
  const char* fault = wanted ? "not " : "";
  return {std::move(passes), fmt::format("is {}{}", wanted ? "" : "not ", what),
          fmt::format("is {}{}", fault, what), fmt::format("are {}{}", fault, what)};
}

std::span<const ExpectationType> ValueChecks() {
  using enum ExpectationType::On;
  static constexpr auto kTypes = std::to_array<ExpectationType>({
      {"column_values_to_not_be_null", kColumn, NotBeNull},
      {"column_values_to_be_null", kColumn, BeNull},
      {"column_values_to_be_unique", kColumn,
       [](Lowering& entry) { return entry.Native("unique", UniqueTest{}); }},
      {"column_values_to_be_between", kColumn, BeBetween},
      {"column_values_to_be_in_set", kColumn, BeInSet<true>},
      {"column_values_to_not_be_in_set", kColumn, BeInSet<false>},
      {"column_values_to_be_increasing", kColumn, BeOrdered<true>},
      {"column_values_to_be_decreasing", kColumn, BeOrdered<false>},
  });
  return kTypes;
}

}  // namespace fireline::gx
