#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/error.h"
#include "expr/logic.h"
#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr int kMostBins = 1000;

ExprPtr CompareTo(const ExprPtr& number, const char* relation, double edge) {
  return Predicate(relation, {number, Literal(Value::Double(edge))});
}

/// Counts the rows below each edge; a bin is the difference of two counts. The last of the given
/// edges belongs to the bin below it. NaN is above every edge, so it is in no bin.
Recipe<Reading> CountBetweenEdges(const ExprPtr& number, const std::vector<double>& edges,
                                  bool overflow_bins) {
  Recipe<Reading> recipe;
  if (overflow_bins) recipe.measures.push_back(CountWhere(CompareTo(number, "<", -kEndless)));
  for (const double& edge : edges) {
    recipe.measures.push_back(
        CountWhere(CompareTo(number, &edge == &edges.back() ? "<=" : "<", edge)));
  }
  if (overflow_bins) recipe.measures.push_back(CountWhere(CompareTo(number, "<=", kEndless)));
  const std::size_t bins = recipe.measures.size() - 1;
  recipe.measures.push_back(CountWhere(IsNull(number)));
  recipe.compute = [bins](const States& states) {
    Reading reading = Reading::OfCount(static_cast<std::int64_t>(bins));
    reading.details.push_back({"HistogramBinned.bins", *reading.value});
    for (std::size_t i = 0; i < bins; ++i) {
      reading.details.push_back({fmt::format("HistogramBinned.abs.bin{}", i),
                                 Value::Integer(states.Count(i + 1) - states.Count(i))});
    }
    if (const std::int64_t nulls = states.Count(bins + 1); nulls > 0) {
      reading.details.push_back({"HistogramBinned.nullCount", Value::Integer(nulls)});
    }
    return reading;
  };
  return recipe;
}

/// Bins of one width, which need the finite extremes first.
Recipe<Reading> CountInEqualBins(const ExprPtr& number, int bins, bool overflow_bins) {
  const ExprPtr finite = And(CompareTo(number, ">", -kEndless), CompareTo(number, "<", kEndless));
  return {.measures = {{Kind::kMinimum, {number}, finite}, {Kind::kMaximum, {number}, finite}},
          .next_round = [=](const States& states) -> Plan {
            const Value& low = states.Get<ExtremesState>(0).min;
            const Value& high = states.Get<ExtremesState>(1).max;
            if (low.is_null()) return Recipe<Reading>{{}, [](const States&) { return Reading{}; }};
            const double width = (high.floating() - low.floating()) / bins;
            std::vector<double> edges(bins + 1, high.floating());
            for (int i = 0; i < bins; ++i) {
              // The gap between two doubles may itself be too large for one.
              edges[i] = std::isfinite(width) ? low.floating() + (i * width)
                                              : std::lerp(low.floating(), high.floating(),
                                                          static_cast<double>(i) / bins);
            }
            return CountBetweenEdges(number, edges, overflow_bins);
          }};
}

Plan HistogramBinned(const AnalyzerCall& call) {
  const ExprPtr number = AsDouble(call.columns[0]);
  const bool overflow_bins = call.arguments.Flag("include_overflow_bins", false);
  if (!call.arguments.Has("custom_edges")) {
    const int bins =
        static_cast<int>(call.arguments.Number("bin_count", 10)) - (overflow_bins ? 2 : 0);
    if (bins < 1)
      return EvaluationError("bin_count counts the two overflow bins, so it must be at least 3");
    return CountInEqualBins(number, bins, overflow_bins);
  }
  if (call.arguments.Has("bin_count"))
    return EvaluationError("give bin_count or custom_edges, not both");
  const std::vector<double> edges = call.arguments.Numbers("custom_edges");
  if (edges.size() < 2 || edges.size() > kMostBins + 1 ||
      std::ranges::adjacent_find(edges, std::greater_equal{}) != edges.end()) {
    return EvaluationError("custom_edges needs from 2 to {} numbers, in rising order",
                           kMostBins + 1);
  }
  return CountBetweenEdges(number, edges, overflow_bins);
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> BinnedAnalyzers() {
  using namespace analyzers;
  return {{"histogram_binned",
           "HistogramBinned",
           Columns::kOne,
           Accepts::kNumbers,
           HistogramBinned,
           {{"bin_count", Takes::kWholeNumber, false, 1, kMostBins},
            {"custom_edges", Takes::kNumbers},
            {"include_overflow_bins", Takes::kFlag}}}};
}

}  // namespace fireline
