#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

constexpr int kMostDetailBins = 1000;

/// Null is `NullValue`, as in Deequ, so a cell with that very text goes in quotes.
std::string BinLabel(const Value& value) {
  if (value.is_null()) return "NullValue";
  if (value.type().IsFloating() && value.floating() == 0) return "0.0";  // One bin with -0.0.
  std::string label = value.ToString();
  return label == "NullValue" ? "'NullValue'" : label;
}

Value WholeNumber(Int128 number) {
  return *SumState{.count = 1, .exact = number}.Total(TypeId::kBigint);
}

Reading ReadHistogram(const ValueCountsState& counts, std::size_t most_bins, bool as_ratio) {
  std::vector<std::size_t> bins(counts.bins());
  std::iota(bins.begin(), bins.end(), 0);
  Int128 total = counts.unlisted.count;
  for (const std::size_t bin : bins) total += counts.Count(bin);
  const std::size_t shown = std::min(most_bins, bins.size());
  std::ranges::partial_sort(bins, bins.begin() + shown, [&](std::size_t left, std::size_t right) {
    return counts.RanksBefore(left, right);
  });

  Reading reading = Reading::OfCount(std::ssize(bins) + counts.unlisted.bins);
  reading.details.push_back({"Histogram.bins", *reading.value});
  Int128 tail = total;
  for (const std::size_t bin : std::span(bins).first(shown)) {
    const std::string label = BinLabel(counts.Tuple(bin)[0]);
    const Int128 count = counts.Count(bin);
    const double ratio = static_cast<double>(count) / static_cast<double>(as_ratio ? total : 1);
    reading.details.push_back({"Histogram.abs." + label, WholeNumber(count), true});
    reading.details.push_back({"Histogram.ratio." + label, Value::Double(ratio), true});
    tail -= count;
  }
  if (tail > 0) reading.details.push_back({"Histogram.tailCount", WholeNumber(tail)});
  return reading;
}

Plan Histogram(const AnalyzerCall& call) {
  Measure measure{Kind::kValueCounts, {call.columns[0]}};
  if (call.arguments.Has("agg_column")) {
    const ExprPtr weight = FIRELINE_TRY(BindOperand(call.arguments.Text("agg_column"),
                                                    Accepts::kNumbers, "agg_column", call.context));
    measure.kind = Kind::kWeightedCounts;
    measure.args.push_back(TypedCall("cast", {weight}, TypeId::kBigint));
  }
  const auto most_bins =
      static_cast<std::size_t>(call.arguments.Number("max_detail_bins", kMostDetailBins));
  measure.top_bins = most_bins;
  const bool as_ratio = call.arguments.Flag("compute_frequencies_as_ratio", true);
  return Recipe<Reading>{{measure}, [=](const States& states) {
                           return ReadHistogram(states.Get<ValueCountsState>(0), most_bins,
                                                as_ratio);
                         }};
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> HistogramAnalyzers() {
  using namespace analyzers;
  return {{"histogram",
           "Histogram",
           Columns::kOne,
           Accepts::kAnything,
           Histogram,
           {{"max_detail_bins", Takes::kWholeNumber, false, 1, kMostDetailBins},
            {"compute_frequencies_as_ratio", Takes::kFlag},
            {"agg_column", Takes::kText}}}};
}

}  // namespace fireline
