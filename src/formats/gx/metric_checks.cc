#include <algorithm>
#include <array>
#include <utility>

#include "core/calendar.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/gx/lowering.h"

namespace fireline::gx {
namespace {

std::vector<Condition> ConditionsOf(const RangeTest& range) {
  using enum Condition::Relation;
  std::vector<Condition> conditions;
  if (range.low) conditions.push_back({range.excludes_low ? kAbove : kAtLeast, *range.low});
  if (range.high) conditions.push_back({range.excludes_high ? kBelow : kAtMost, *range.high});
  return conditions;
}

/// `is_native` is false if our own spelling would lack something that `body` has.
Status SetMetric(Lowering& entry, MetricRule body, const RangeTest& range, bool is_native = true) {
  body.conditions = ConditionsOf(range);
  body.needs_value = true;
  const std::string_view key = body.analyzer->key;
  FIRELINE_TRY(entry.Native(key, std::move(body), EndsOf(range)));
  if (!is_native || (!range.low && !range.high)) entry.expectation.has_native_form = false;
  return {};
}

Result<RangeTest> ReadNumberBounds(Kwargs& kwargs) {
  for (const char* name : {"min_value", "max_value"}) FIRELINE_TRY(kwargs.Number(name));
  return ReadBounds(kwargs);
}

Status Between(Lowering& entry, std::string_view analyzer, Arguments arguments = {}) {
  return SetMetric(entry, {FindAnalyzer(analyzer), std::move(arguments)},
                   FIRELINE_TRY(ReadNumberBounds(entry.kwargs)));
}

Status ExtremeBetween(Lowering& entry, std::string_view analyzer) {
  const RangeTest range = FIRELINE_TRY(ReadBounds(entry.kwargs));
  const std::vector<Constant> ends = EndsOf(range);
  MetricRule body{FindAnalyzer(analyzer)};
  // Text has extremes too, but not beside a number.
  if (std::ranges::all_of(ends, &Constant::quoted)) {
    const bool as_times = FIRELINE_TRY(entry.kwargs.Flag("parse_strings_as_datetimes"));
    body.or_as = as_times ? TypeId::kTimestamp : TypeId::kString;
  }
  const bool is_native = !body.or_as;
  return SetMetric(entry, std::move(body), range, is_native);
}

Status ShareBetween(Lowering& entry, std::string_view analyzer) {
  const RangeTest range = FIRELINE_TRY(ReadNumberBounds(entry.kwargs));
  return SetMetric(entry, {.analyzer = FindAnalyzer(analyzer), .if_empty = Value::Double(0)}, range,
                   !AllHold(0, ConditionsOf(range)));
}

Status CountBetween(Lowering& entry, std::string_view analyzer) {
  return SetMetric(entry, {FindAnalyzer(analyzer)}, FIRELINE_TRY(ReadNumberBounds(entry.kwargs)));
}

Status CountEquals(Lowering& entry, std::string_view analyzer) {
  const std::optional<std::size_t> count = FIRELINE_TRY(entry.kwargs.Count("value"));
  if (!count) return EvaluationError("it needs a value");
  const Condition equals{Condition::Relation::kEquals, {std::to_string(*count)}};
  return entry.Native(analyzer, MetricRule{FindAnalyzer(analyzer), {}, {equals}});
}

/// The DQ agent's own expectation, to which any unit that it does not know is a day.
Status BeFresh(Lowering& entry) {
  const std::optional<Constant> age = FIRELINE_TRY(entry.kwargs.Bound("max_age"));
  const std::optional<Value> count = age.value_or(Constant{"24"}).For(TypeId::kBigint);
  if (!count || std::clamp(count->ToDouble(), 0.0, 1e7) != count->ToDouble())
    return EvaluationError("max_age must be a number from 0 to 10,000,000");
  const std::string unit = AsciiLower(
      TrimBlanks(entry.kwargs.Has("unit") ? FIRELINE_TRY(entry.kwargs.Text("unit")) : "hours"));
  std::int64_t micros = kMicrosPerDay;
  if (unit == "hour" || unit == "hours" || unit.empty()) micros = kMicrosPerHour;
  if (unit == "minute" || unit == "minutes") micros = kMicrosPerMinute;
  return entry.Native("freshness",
                      FreshnessRule{static_cast<std::int64_t>(count->ToDouble()) * micros});
}

}  // namespace

std::span<const ExpectationType> MetricChecks() {
  using enum ExpectationType::On;
  static constexpr auto kTypes = std::to_array<ExpectationType>({
      {"column_min_to_be_between", kColumn,
       [](Lowering& entry) { return ExtremeBetween(entry, "minimum"); }},
      {"column_max_to_be_between", kColumn,
       [](Lowering& entry) { return ExtremeBetween(entry, "maximum"); }},
      {"column_sum_to_be_between", kColumn, [](Lowering& entry) { return Between(entry, "sum"); }},
      {"column_mean_to_be_between", kColumn,
       [](Lowering& entry) { return Between(entry, "mean"); }},
      {"column_median_to_be_between", kColumn,
       [](Lowering& entry) {
         return Between(entry, "exact_quantile", {{{"quantile", Value::Double(0.5)}}});
       }},
      {"column_stdev_to_be_between", kColumn,
       [](Lowering& entry) { return Between(entry, "sample_standard_deviation"); }},
      {"column_unique_value_count_to_be_between", kColumn,
       [](Lowering& entry) { return CountBetween(entry, "count_distinct"); }},
      {"column_proportion_of_unique_values_to_be_between", kColumn,
       [](Lowering& entry) { return ShareBetween(entry, "distinctness"); }},
      {"column_proportion_of_non_null_values_to_be_between", kColumn,
       [](Lowering& entry) { return ShareBetween(entry, "completeness"); }},
      {"column_freshness_to_be_within", kColumn, BeFresh},
      {"table_row_count_to_be_between", kTable,
       [](Lowering& entry) { return CountBetween(entry, "size"); }},
      {"table_row_count_to_equal", kTable,
       [](Lowering& entry) { return CountEquals(entry, "size"); }},
      {"table_column_count_to_be_between", kTable,
       [](Lowering& entry) { return CountBetween(entry, "column_count"); }},
      {"table_column_count_to_equal", kTable,
       [](Lowering& entry) { return CountEquals(entry, "column_count"); }},
  });
  return kTypes;
}

}  // namespace fireline::gx
