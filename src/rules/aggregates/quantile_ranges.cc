#include <cmath>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "core/display.h"
#include "core/error.h"
#include "rules/aggregates/planning.h"

namespace fireline::aggregates {
namespace {

bool IsWithin(double value, const QuantileRangesTest::Range& range) {
  // NumPy's `isclose`, with the tolerance that Great Expectations gives it.
  const auto is_near = [&](std::optional<double> end) {
    return end && std::abs(value - *end) <= 1e-8 + (1e-4 * std::abs(*end));
  };
  return is_near(range.low) || is_near(range.high) ||
         (value >= range.low.value_or(-INFINITY) && value <= range.high.value_or(INFINITY));
}

std::vector<double> QuantilesOf(const QuantileRangesTest& test) {
  return {std::from_range,
          std::views::transform(test.ranges, &QuantileRangesTest::Range::quantile)};
}

Judgement JudgeQuantiles(const QuantileRangesTest& test, const Rule& rule, const Reading& reading) {
  if (reading.details.empty()) return Judged(false, "there are no values to measure");
  std::vector<Value> values;
  std::vector<Value> verdicts;
  std::vector<std::string> faults;
  std::vector<std::string> shown;
  std::vector<Metric> metrics;
  for (const auto& [range, detail] : std::views::zip(test.ranges, reading.details)) {
    const bool holds = IsWithin(detail.value.floating(), range);
    values.push_back(detail.value);
    verdicts.push_back(Value::Boolean(holds));
    shown.push_back(DisplayMetric(detail.value));
    metrics.push_back(MetricAbout(rule.columns, detail.name));
    metrics.back().value = detail.value;
    metrics.back().variant = "relative_error=" + Value::Double(test.relative_error).ToString();
    if (holds) continue;
    faults.push_back(fmt::format("quantile {} is {}, but must be {}", range.quantile, shown.back(),
                                 DisplayRange(range.low, range.high)));
  }
  Judgement judgement =
      Judged(faults.empty(),
             faults.empty() ? "the quantiles are " + DisplayList(shown, 12)
                            : fmt::format("{}", fmt::join(faults, "; ")),
             {{"observed_value", StructOf({{"quantiles", ArrayOf(QuantilesOf(test))},
                                           {"values", ArrayOf(std::move(values))}})},
              {"details", StructOf({{"success_details", ArrayOf(std::move(verdicts))}})}});
  judgement.metrics = std::move(metrics);
  return judgement;
}

}  // namespace

Planned Plan(const QuantileRangesTest& test, const Rule& rule, const RuleContext& context) {
  const ExprPtr column =
      FIRELINE_TRY(BindOperand(rule.columns[0], Accepts::kNumbers, "a quantile", context.bind));
  const Arguments arguments{{{"quantiles", ArrayOf(QuantilesOf(test))},
                             {"relative_error", Value::Double(test.relative_error)}}};
  const Recipe<Reading> recipe =
      FIRELINE_TRY(FindAnalyzer("approx_quantiles")->plan({{&column, 1}, arguments, context.bind}));
  return Recipe<Judgement>{recipe.measures, [=](const States& states) {
                             return JudgeQuantiles(test, rule, recipe.compute(states));
                           }};
}

std::string Claim(const QuantileRangesTest& test, const Rule& rule) {
  return fmt::format("quantiles {} of {} are in range", fmt::join(QuantilesOf(test), ", "),
                     rule.columns[0]);
}

}  // namespace fireline::aggregates
