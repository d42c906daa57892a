#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/floating.h"
#include "metrics/analyzers/families.h"

namespace fireline {
namespace analyzers {
namespace {

/// Reads a quantile from whatever answered the measure.
std::optional<double> QuantileOf(const Measure& measure, const States& states, double quantile) {
  if (const Value* answers = states.Answer(0)) {
    for (std::size_t i = 0; i < answers->items().size(); i += 2) {
      if (answers->items()[i].floating() == quantile) return answers->items()[i + 1].floating();
    }
    return std::nullopt;
  }
  if (measure.kind == Kind::kQuantileSketch)
    return states.Get<QuantileSketchState>(0).Quantile(quantile);
  const auto& values = states.Get<ExactQuantilesState>(0);
  return measure.interpolates ? values.Interpolated(quantile) : values.Observed(quantile);
}

Measure ExactQuantiles(const AnalyzerCall& call, std::vector<double> quantiles, bool interpolates) {
  return {.kind = Kind::kExactQuantiles,
          .args = {AsDouble(call.columns[0])},
          .quantiles = std::move(quantiles),
          .interpolates = interpolates};
}

/// With no error allowed, the sketch gives way to the values themselves.
Plan ObservedQuantiles(const AnalyzerCall& call, std::string_view metric,
                       const std::vector<double>& quantiles) {
  Measure measure = ExactQuantiles(call, quantiles, false);
  if (const double error = call.arguments.Number("relative_error", 0.01); error > 0) {
    measure.kind = Kind::kQuantileSketch;
    measure.sketch = SketchShape::ForRankError(error);
  }
  const auto read = [=](const States& states) {
    Reading reading;
    for (const double quantile : quantiles) {
      const std::optional<double> value = QuantileOf(measure, states, quantile);
      if (!value) return Reading{};
      reading.details.push_back(
          {fmt::format("{}-{}", metric, FormatDouble(quantile)), Value::Double(*value)});
    }
    if (quantiles.size() == 1) reading.value = reading.details.front().value;
    return reading;
  };
  return Recipe<Reading>{{measure}, read};
}

Plan ApproxQuantile(const AnalyzerCall& call) {
  return ObservedQuantiles(call, "ApproxQuantile", {call.arguments.Number("quantile")});
}

Plan ApproxQuantiles(const AnalyzerCall& call) {
  return ObservedQuantiles(call, "ApproxQuantiles", call.arguments.Numbers("quantiles"));
}

Plan ExactQuantile(const AnalyzerCall& call) {
  const Measure measure = ExactQuantiles(call, {call.arguments.Number("quantile")}, true);
  return Recipe<Reading>{{measure}, [measure](const States& states) {
                           return Reading::Of(QuantileOf(measure, states, measure.quantiles[0]));
                         }};
}

Plan InterquartileRange(const AnalyzerCall& call) {
  const Measure measure = ExactQuantiles(call, {0.25, 0.75}, true);
  return Recipe<Reading>{{measure}, [measure](const States& states) {
                           const std::optional<double> lower = QuantileOf(measure, states, 0.25);
                           return lower ? Reading::Of(*QuantileOf(measure, states, 0.75) - *lower)
                                        : Reading{};
                         }};
}

Reading ReadBuckets(const QuantileSketchState& sketch, int buckets) {
  if (sketch.empty()) return {};
  const auto edge = [&](int i) {
    const double low = sketch.Min();
    const double high = sketch.Max();
    if (i == buckets) return high;
    const double offset = (high - low) * i / buckets;
    const bool overflows = !std::isfinite(offset) && std::isfinite(low) && std::isfinite(high);
    return overflows ? std::lerp(low, high, static_cast<double>(i) / buckets) : low + offset;
  };
  const std::vector<QuantileSketchState::Item> items = sketch.Items();
  auto item = items.begin();
  Reading reading{.details = {{"KLL.buckets", Value::Integer(buckets)}}};
  for (int i = 0; i < buckets; ++i) {
    std::int64_t count = 0;
    for (; item != items.end() && (i + 1 == buckets || item->value < edge(i + 1)); ++item) {
      count += item->weight;
    }
    reading.details.push_back({fmt::format("KLL.low.{}", i), Value::Double(edge(i))});
    reading.details.push_back({fmt::format("KLL.high.{}", i), Value::Double(edge(i + 1))});
    reading.details.push_back({fmt::format("KLL.count.{}", i), Value::Integer(count)});
  }
  return reading;
}

Plan KllSketch(const AnalyzerCall& call) {
  Measure measure{Kind::kQuantileSketch, {AsDouble(call.columns[0])}};
  SketchShape& shape = measure.sketch;
  shape.size = static_cast<int>(call.arguments.Number("sketch_size", shape.size));
  shape.shrinking_factor = call.arguments.Number("shrinking_factor", shape.shrinking_factor);
  const auto buckets = static_cast<int>(call.arguments.Number("number_of_buckets", 100));
  return Recipe<Reading>{{measure}, [buckets](const States& states) {
                           return ReadBuckets(states.Get<QuantileSketchState>(0), buckets);
                         }};
}

}  // namespace
}  // namespace analyzers

std::vector<Analyzer> QuantileAnalyzers() {
  using namespace analyzers;
  const Analyzer::Parameter quantile{"quantile", Takes::kNumber, true, 0, 1};
  const Analyzer::Parameter error{"relative_error", Takes::kNumber, false, 0, 1};
  return {
      {"approx_quantile",
       "ApproxQuantile",
       Columns::kOne,
       Accepts::kNumbers,
       ApproxQuantile,
       {quantile, error}},
      {"approx_quantiles",
       "ApproxQuantiles",
       Columns::kOne,
       Accepts::kNumbers,
       ApproxQuantiles,
       {{"quantiles", Takes::kNumbers, true, 0, 1}, error}},
      {"exact_quantile",
       "ExactQuantile",
       Columns::kOne,
       Accepts::kNumbers,
       ExactQuantile,
       {quantile}},
      {"interquartile_range", "InterquartileRange", Columns::kOne, Accepts::kNumbers,
       InterquartileRange},
      {"kll_sketch",
       "KLL",
       Columns::kOne,
       Accepts::kNumbers,
       KllSketch,
       {{"sketch_size", Takes::kWholeNumber, false, 1, 1'000'000},
        {"shrinking_factor", Takes::kNumber, false, 0, 1},
        {"number_of_buckets", Takes::kWholeNumber, false, 1, 100}}},
  };
}

}  // namespace fireline
