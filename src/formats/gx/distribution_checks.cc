#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "formats/gx/lowering.h"

namespace fireline::gx {
namespace {

constexpr std::size_t kMostBins = 1000;

template <DistinctValuesTest::Relation relation>
Status DistinctValues(Lowering& entry) {
  DistinctValuesTest test{
      .relation = relation,
      .as_times = FIRELINE_TRY(entry.kwargs.Flag("parse_strings_as_datetimes"))};
  const bool is_open =
      relation == DistinctValuesTest::Relation::kWithin && entry.kwargs.Get("value_set").empty();
  if (!is_open) test.members = FIRELINE_TRY(entry.kwargs.Members("value_set"));
  return entry.Set(std::move(test));
}

Status ModeBeInSet(Lowering& entry) {
  return entry.Set(ModeTest{FIRELINE_TRY(entry.kwargs.Members("value_set")),
                            FIRELINE_TRY(entry.kwargs.Flag("ties_okay"))});
}

Status QuantilesBetween(Lowering& entry) {
  const Json& given = entry.kwargs.Get("quantile_ranges");
  const std::vector<double> quantiles =
      FIRELINE_TRY(AsNumbers(MemberOf(given, "quantiles"), "quantile_ranges.quantiles"));
  const Json& ranges = MemberOf(given, "value_ranges");
  if (!ranges.is_array() || ranges.size() != quantiles.size() || ranges.empty())
    return EvaluationError("quantile_ranges needs one of value_ranges for each of its quantiles");
  QuantileRangesTest test;
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    if (quantiles[i] < 0 || quantiles[i] > 1)
      return EvaluationError("a quantile must be from 0 to 1, not {}", quantiles[i]);
    if (!ranges[i].is_array() || ranges[i].size() != 2)
      return EvaluationError("each of value_ranges must be [low, high], with null for an open end");
    QuantileRangesTest::Range& range = test.ranges.emplace_back(quantiles[i]);
    if (!ranges[i][0].is_null()) range.low = FIRELINE_TRY(AsNumber(ranges[i][0], "a low end"));
    if (!ranges[i][1].is_null()) range.high = FIRELINE_TRY(AsNumber(ranges[i][1], "a high end"));
  }
  // `true`, or pandas' name of an interpolation, sets no error to allow.
  if (entry.kwargs.Get("allow_relative_error").is_number())
    test.relative_error = FIRELINE_TRY(entry.kwargs.Share("allow_relative_error", 0));
  return entry.Set(std::move(test));
}

Status ReadCategories(Kwargs& partition, DivergenceTest& test) {
  test.values = FIRELINE_TRY(partition.Members("values"));
  if (test.values.size() != test.weights.size())
    return EvaluationError("there must be a weight for each value");
  if (test.internal_holdout > 0)
    return EvaluationError("internal_weight_holdout needs bins, not values");
  return {};
}

Status ReadBins(Kwargs& partition, DivergenceTest& test) {
  test.edges = FIRELINE_TRY(AsNumbers(partition.Get("bins"), "bins"));
  if (test.edges.size() != test.weights.size() + 1 || test.weights.size() > kMostBins)
    return EvaluationError("there must be a weight for each bin, and at most {} bins", kMostBins);
  if (std::ranges::adjacent_find(test.edges, std::greater_equal()) != test.edges.end())
    return EvaluationError("the edges of the bins must rise");
  const auto open_ends = std::ranges::count_if(test.edges, [](double x) { return std::isinf(x); });
  if (open_ends == 2 && test.tail_holdout > 0)
    return EvaluationError("two infinite ends leave no tail for tail_weight_holdout");
  if (!partition.Has("tail_weights")) return {};
  const std::vector<double> tails =
      FIRELINE_TRY(AsNumbers(partition.Get("tail_weights"), "tail_weights"));
  if (tails.size() != 2) return EvaluationError("there must be two tail_weights");
  if (open_ends > 0 || test.tail_holdout > 0)
    return EvaluationError("tail_weights go with neither an infinite end nor tail_weight_holdout");
  test.tail_weights = {tails[0], tails[1]};
  return {};
}

Status ReadPartition(const Json& given, DivergenceTest& test) {
  Kwargs partition(given);
  test.weights = FIRELINE_TRY(AsNumbers(partition.Get("weights"), "weights"));
  FIRELINE_TRY(partition.Has("values") ? ReadCategories(partition, test)
                                       : ReadBins(partition, test));
  std::vector<double> all = test.weights;
  if (test.tail_weights)
    all.insert(all.end(), {test.tail_weights->first, test.tail_weights->second});
  const double total = std::reduce(all.begin(), all.end());
  if (!(std::abs(total - 1) <= 1e-5) || test.weights.empty() || std::ranges::min(all) < 0)
    return EvaluationError("the weights must be shares that sum to 1, and they sum to {}", total);
  return {};
}

Status DivergenceBelow(Lowering& entry) {
  DivergenceTest test{
      .tail_holdout = FIRELINE_TRY(entry.kwargs.Share("tail_weight_holdout", 0)),
      .internal_holdout = FIRELINE_TRY(entry.kwargs.Share("internal_weight_holdout", 0)),
      .threshold = FIRELINE_TRY(entry.kwargs.Number("threshold"))};
  if (test.threshold.value_or(0) < 0) return EvaluationError("threshold must not be negative");
  const bool bucketizes = FIRELINE_TRY(entry.kwargs.Flag("bucketize_data", true));
  if (entry.kwargs.Has("partition_object")) {
    const Status read = ReadPartition(entry.kwargs.Get("partition_object"), test);
    if (!read) return EvaluationError("partition_object: {}", read.error().message);
  }
  if (!bucketizes && !test.edges.empty()) return EvaluationError("bins need bucketize_data");
  return entry.Set(std::move(test));
}

}  // namespace

std::span<const ExpectationType> DistributionChecks() {
  using enum ExpectationType::On;
  using enum DistinctValuesTest::Relation;
  static constexpr auto kTypes = std::to_array<ExpectationType>({
      {"column_distinct_values_to_be_in_set", kColumn, DistinctValues<kWithin>},
      {"column_distinct_values_to_contain_set", kColumn, DistinctValues<kContains>},
      {"column_distinct_values_to_equal_set", kColumn, DistinctValues<kEquals>},
      {"column_most_common_value_to_be_in_set", kColumn, ModeBeInSet},
      {"column_quantile_values_to_be_between", kColumn, QuantilesBetween},
      {"column_kl_divergence_to_be_less_than", kColumn, DivergenceBelow},
  });
  return kTypes;
}

}  // namespace fireline::gx
