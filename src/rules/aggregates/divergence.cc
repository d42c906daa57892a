#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "core/display.h"
#include "core/error.h"
#include "expr/logic.h"
#include "rules/aggregates/counted_values.h"
#include "rules/metric_identity.h"

namespace fireline::aggregates {
namespace {

/// Shares of the same buckets.
struct Shares {
  std::vector<double> observed;
  std::vector<double> expected;
};

/// In nats, with each side scaled to sum to 1. NaN if nothing was observed.
double DivergenceOf(const Shares& shares) {
  const double observed_total = std::reduce(shares.observed.begin(), shares.observed.end());
  const double expected_total = std::reduce(shares.expected.begin(), shares.expected.end());
  double sum = 0;
  for (const auto [observed, expected] : std::views::zip(shares.observed, shares.expected)) {
    const double p = observed / observed_total;
    if (p != 0) sum += p * std::log(p / (expected / expected_total));
  }
  return shares.observed.empty() ? NAN : sum;
}

Judgement JudgeDivergence(const DivergenceTest& test, const Rule& rule, double divergence,
                          const Observation::Facts& details) {
  std::string message = "the divergence is " + DisplayMetric(Value::Double(divergence));
  if (std::isnan(divergence)) message = "there are no values to measure";
  if (std::isinf(divergence)) message = "the divergence is infinite: some values have no weight";
  const bool holds = !test.threshold || divergence <= *test.threshold;
  if (!holds && std::isfinite(divergence))
    message += fmt::format(", but must be at most {}", *test.threshold);
  Judgement judgement = Judged(holds, message);
  if (std::isfinite(divergence)) judgement.outcome.value = Value::Double(divergence);
  judgement.observation.facts = {{"observed_value", judgement.outcome.value.value_or(Value())}};
  if (!details.empty()) judgement.observation.facts.emplace_back("details", StructOf(details));
  Metric metric = MetricAbout(rule.columns, "KLDivergence");
  metric.value = judgement.outcome.value;
  metric.variant = VariantOf(rule);
  if (!metric.value) metric.error = message;
  judgement.metrics = {std::move(metric)};
  return judgement;
}

Judgement JudgeCategories(const DivergenceTest& test, const Rule& rule,
                          const CountedValues& values) {
  if (!values.is_whole) return TooManyValues();
  std::vector<Value> categories = values.members;
  const std::set<Value> listed(std::from_range, categories);
  double rows = 0;
  for (const auto& [value, count] : values.counts) {
    rows += static_cast<double>(count);
    if (!listed.contains(value)) categories.push_back(value);
  }
  Shares shares{.expected = test.weights};
  if (const std::size_t unlisted = categories.size() - test.weights.size(); unlisted > 0) {
    for (double& weight : shares.expected) weight *= 1 - test.tail_holdout;
    shares.expected.resize(categories.size(), test.tail_holdout / static_cast<double>(unlisted));
  }
  for (const Value& category : categories) {
    const auto found = values.counts.find(category);
    shares.observed.push_back(found == values.counts.end() ? 0 : found->second / rows);
  }
  Observation::Facts details;
  if (values.shows_cells) {
    const auto partition = [&](const std::vector<double>& weights) {
      return StructOf({{"values", ArrayOf(categories)}, {"weights", ArrayOf(weights)}});
    };
    details = {{"observed_partition", partition(shares.observed)},
               {"expected_partition", partition(shares.expected)}};
  }
  return JudgeDivergence(test, rule, DivergenceOf(shares), details);
}

/// A weight for each bin, between those of the two tails. An infinite end makes its bin the tail.
std::vector<double> ExpectedOfBins(const DivergenceTest& test) {
  const auto empty_bins = static_cast<double>(std::ranges::count(test.weights, 0));
  const bool has_low_tail = std::isfinite(test.edges.front());
  const bool has_high_tail = std::isfinite(test.edges.back());
  const double each_tail = test.tail_holdout / (has_low_tail && has_high_tail ? 2 : 1);
  const auto [low_tail, high_tail] = test.tail_weights.value_or(std::pair(each_tail, each_tail));
  std::vector<double> expected;
  if (has_low_tail) expected.push_back(low_tail);
  for (const double weight : test.weights) {
    expected.push_back(weight == 0 ? test.internal_holdout / empty_bins
                                   : weight * (1 - test.tail_holdout - test.internal_holdout));
  }
  if (has_high_tail) expected.push_back(high_tail);
  return expected;
}

Planned PlanBins(const DivergenceTest& test, const Rule& rule, const RuleContext& context) {
  const ExprPtr number = AsDouble(
      FIRELINE_TRY(BindOperand(rule.columns[0], Accepts::kNumbers, "a partition", context.bind)));
  // The rows before each finite edge, and then all of them. The last bin holds its upper edge.
  Recipe<Judgement> recipe;
  std::vector<double> edges;
  for (const double& edge : test.edges) {
    if (std::isinf(edge)) continue;
    edges.push_back(edge);
    const char* relation = &edge == &test.edges.back() ? "<=" : "<";
    recipe.measures.push_back(
        CountWhere(Predicate(relation, {number, Literal(Value::Double(edge))})));
  }
  recipe.measures.push_back(CountWhere(IsNotNull(number)));
  recipe.compute = [test, rule, edges](const States& states) {
    Shares shares{.expected = ExpectedOfBins(test)};
    const auto rows = static_cast<double>(states.Count(edges.size()));
    for (std::size_t i = 0; i <= edges.size(); ++i) {
      const std::int64_t before = i == 0 ? 0 : states.Count(i - 1);
      shares.observed.push_back(static_cast<double>(states.Count(i) - before) / rows);
    }
    const auto partition = [&](std::span<const double> all) {
      return StructOf({{"bins", ArrayOf(edges)},
                       {"weights", ArrayOf(all.subspan(1, std::max<int>(std::ssize(all) - 2, 0)))},
                       {"tail_weights", ArrayOf(std::array{all.front(), all.back()})}});
    };
    return JudgeDivergence(test, rule, DivergenceOf(shares),
                           {{"observed_partition", partition(shares.observed)},
                            {"expected_partition", partition(shares.expected)}});
  };
  return recipe;
}

}  // namespace

Planned Plan(const DivergenceTest& test, const Rule& rule, const RuleContext& context) {
  if (test.weights.empty()) {
    FIRELINE_TRY(BindColumnKey(rule.columns[0], context.bind));
    return Decided(JudgeDivergence(test, rule, 0, {}));
  }
  if (!test.edges.empty()) return PlanBins(test, rule, context);
  return CountValues(rule, test.values, false, context, [test, rule](const CountedValues& values) {
    return JudgeCategories(test, rule, values);
  });
}

std::string Claim(const DivergenceTest& test, const Rule& rule) {
  return fmt::format("KL divergence of {}{}", rule.columns[0],
                     test.threshold ? fmt::format(" is at most {}", *test.threshold) : "");
}

}  // namespace fireline::aggregates
