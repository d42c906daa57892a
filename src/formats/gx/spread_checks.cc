#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "core/error.h"
#include "formats/gx/lowering.h"

namespace fireline::gx {
namespace {

/// From a value, as a double, and two metrics of its column, to whether it passes.
using SpreadTest = std::function<ExprPtr(const ExprPtr& value, double first, double second)>;

ExprPtr NumberLiteral(double number) { return Literal(Value::Double(number)); }

struct SpreadMetric {
  const char* analyzer;
  double quantile = 0;
};

/// Every row passes if either metric has no value.
FormulaTest AgainstSpread(std::string_view what, SpreadMetric first, SpreadMetric second,
                          const SpreadTest& test) {
  FormulaTest formula = Being(what, true, nullptr);
  formula.accepts = Accepts::kNumbers;
  formula.fit = [=](const ExprPtr& column) {
    const auto plan = [&](const SpreadMetric& metric) {
      const Schema unused;
      const Arguments arguments{{{"quantile", Value::Double(metric.quantile)}}};
      return FindAnalyzer(metric.analyzer)->plan({{&column, 1}, arguments, {unused}}).value();
    };
    const Recipe<Reading> one = plan(first);
    const Recipe<Reading> other = plan(second);
    Recipe<FormulaTest::Formula> recipe{one.measures};
    recipe.measures.append_range(other.measures);
    recipe.compute = [=](const States& states) -> FormulaTest::Formula {
      const std::optional<Value> a = one.compute(states).value;
      const std::optional<Value> b = other.compute(states.From(one.measures.size())).value;
      return [=](std::span<const ExprPtr> columns, const BindContext&) -> Result<ExprPtr> {
        if (!a || !b) return Literal(Value::Boolean(true));
        return test(AsDouble(columns[0]), a->ToDouble(), b->ToDouble());
      };
    };
    return recipe;
  };
  return formula;
}

constexpr SpreadMetric kMean = {"mean"};
constexpr SpreadMetric kDeviation = {"sample_standard_deviation"};

Status ZScoresBelow(Lowering& entry) {
  const bool two_sided = FIRELINE_TRY(entry.kwargs.Flag("double_sided", true));
  const double given = FIRELINE_TRY(AsNumber(entry.kwargs.Get("threshold"), "threshold"));
  const double threshold = two_sided ? std::abs(given) : given;
  const auto test = [=](const ExprPtr& value, double mean, double deviation) {
    const ExprPtr score =
        Call("/", {Call("-", {value, NumberLiteral(mean)}), NumberLiteral(deviation)});
    return Call("<", {two_sided ? Call("abs", {score}) : score, NumberLiteral(threshold)});
  };
  return entry.Set(AgainstSpread(
      fmt::format("less than {} deviations {} the mean", threshold, two_sided ? "from" : "above"),
      kMean, kDeviation, test));
}

Status NotBeOutliers(Lowering& entry) {
  static constexpr std::array<std::string_view, 2> kMethods = {"iqr", "std"};
  const bool by_quartiles = FIRELINE_TRY(entry.kwargs.Choice("method", kMethods)) == 0;
  const double factor = FIRELINE_TRY(entry.kwargs.Number("multiplier")).value_or(1.5);
  if (factor < 0) return EvaluationError("multiplier must not be negative");
  const auto within_fences = [=](const ExprPtr& value, double lower, double upper) {
    const double margin = factor * (upper - lower);
    return Call("and", {Call(">=", {value, NumberLiteral(lower - margin)}),
                        Call("<=", {value, NumberLiteral(upper + margin)})});
  };
  const auto near_mean = [=](const ExprPtr& value, double mean, double deviation) {
    if (factor * deviation <= 0) return Call("=", {value, NumberLiteral(mean)});
    return Call("<", {Call("abs", {Call("-", {value, NumberLiteral(mean)})}),
                      NumberLiteral(factor * deviation)});
  };
  if (!by_quartiles) {
    return entry.Set(AgainstSpread(fmt::format("less than {} deviations from the mean", factor),
                                   kMean, kDeviation, near_mean));
  }
  return entry.Set(
      AgainstSpread(fmt::format("within {} interquartile ranges of the middle half", factor),
                    {"exact_quantile", 0.25}, {"exact_quantile", 0.75}, within_fences));
}

}  // namespace

std::span<const ExpectationType> SpreadChecks() {
  using enum ExpectationType::On;
  static constexpr auto kTypes = std::to_array<ExpectationType>({
      {"column_value_z_scores_to_be_less_than", kColumn, ZScoresBelow},
      {"column_values_to_not_be_outliers", kColumn, NotBeOutliers},
  });
  return kTypes;
}

}  // namespace fireline::gx
