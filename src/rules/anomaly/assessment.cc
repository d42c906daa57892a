#include "rules/anomaly/assessment.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "rules/anomaly/arithmetic.h"
#include "rules/anomaly/baseline.h"
#include "rules/anomaly/holt_winters.h"

namespace fireline {
namespace {

/// With fewer, a deviation is mostly chance.
constexpr std::size_t kRunsForDeviation = 5;
constexpr double kUsualFactor = 3;
/// Each value of a backtest is judged afresh, so the work grows with the square of their number.
constexpr std::int64_t kLongestBacktest = 20'000;

/// Rounding must not decide a verdict. `scale` is the size of what the range was computed from.
bool IsWithin(double value, const ExpectedRange& range, double scale) {
  const auto slack = [&](double end) { return 1e-12 * std::max(std::abs(end), std::abs(scale)); };
  return !std::isnan(value) && (!range.low || value >= *range.low - slack(*range.low)) &&
         (!range.high || value <= *range.high + slack(*range.high));
}

ExpectedRange RangeAbout(double centre, double deviation, std::optional<double> lower_factor,
                         std::optional<double> upper_factor) {
  return {lower_factor.transform([&](double factor) { return centre - (factor * deviation); }),
          upper_factor.transform([&](double factor) { return centre + (factor * deviation); })};
}

class PointAssessor {
 public:
  PointAssessor(const AnomalyCondition& condition, std::span<const PastValue> earlier,
                PastValue point)
      : baseline_(BaselineOf(condition, earlier, point.at)),
        min_history_(condition.min_history),
        point_(point) {}

  Assessment operator()(const SimpleThresholdStrategy& strategy) const {
    if (baseline_.size() < Needed(0, 0)) return TooFew(Needed(0, 0));
    return Against({strategy.lower_bound, strategy.upper_bound}, 0, 0);
  }

  Assessment operator()(const AbsoluteChangeStrategy& strategy) const {
    const auto order = static_cast<std::size_t>(strategy.order);
    if (baseline_.size() < Needed(order, order)) return TooFew(Needed(order, order));
    std::vector<double> values;
    for (const PastValue& past : std::span(baseline_).last(order)) values.push_back(past.value);
    // The change grows one for one with the newest value, so that of 0 tells where it is none.
    values.push_back(0);
    const double base = 0 - RepeatedDifferences(std::move(values), strategy.order).front();
    return Against(ShiftedRange(base, {strategy.max_rate_decrease, strategy.max_rate_increase}),
                   base, order);
  }

  Assessment operator()(const RelativeChangeStrategy& strategy) const {
    const auto order = static_cast<std::size_t>(strategy.order);
    if (baseline_.size() < Needed(order, order)) return TooFew(Needed(order, order));
    const double base = baseline_[baseline_.size() - order].value;
    return Against(ScaledRange(base, {strategy.max_rate_decrease, strategy.max_rate_increase}), 0,
                   1);
  }

  Assessment operator()(const BatchNormalStrategy& strategy) const {
    const std::size_t needed = Needed(2, kRunsForDeviation);
    if (baseline_.size() < needed) return TooFew(needed);
    RunningSpread spread;
    for (const PastValue& past : baseline_) spread.Add(past.value);
    return Against(RangeAbout(spread.mean, spread.SampleDeviation(),
                              strategy.lower_deviation_factor, strategy.upper_deviation_factor),
                   spread.mean, spread.count);
  }

  Assessment operator()(const OnlineNormalStrategy& strategy) const {
    const double ignored =
        std::ceil(static_cast<double>(baseline_.size() + 1) * strategy.ignore_start_percentage);
    const std::size_t needed =
        std::max(Needed(2, kRunsForDeviation), static_cast<std::size_t>(ignored));
    if (baseline_.size() < needed) return TooFew(needed);
    RunningSpread spread;
    const auto range = [&] {
      return RangeAbout(spread.mean, spread.PopulationDeviation(), strategy.lower_deviation_factor,
                        strategy.upper_deviation_factor);
    };
    for (const PastValue& past : baseline_) {
      if (!strategy.ignore_anomalies || spread.count < needed ||
          IsWithin(past.value, range(), spread.mean)) {
        spread.Add(past.value);
      }
    }
    return Against(range(), spread.mean, spread.count);
  }

  Assessment operator()(const HoltWintersStrategy& strategy) const {
    const auto period = static_cast<std::size_t>(strategy.series_periodicity);
    const std::vector<double> values = EvenlySpaced(strategy, baseline_, point_.at);
    // The first value at each place in the cycle starts the model, and so is no test of it.
    std::vector<bool> seen(period);
    std::vector<std::size_t> tests;
    std::size_t runs = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) continue;
      ++runs;
      if (seen[i % period]) tests.push_back(i);
      seen[i % period] = true;
    }
    const std::size_t least = std::max(2 * period, period + 2);
    const std::size_t needed = Needed(least, std::max(least, period + kRunsForDeviation));
    if (runs < needed) return {.baseline = runs, .needed = needed};
    if (!seen[values.size() % period]) return {.baseline = runs};

    const std::vector<double> forecasts = HoltWintersForecasts(values, period, 1);
    double squares = 0;
    double largest = 0;
    for (const std::size_t i : tests) {
      squares += std::pow(values[i] - forecasts[i], 2);
      largest = std::max(largest, std::abs(values[i]));
    }
    const double deviation = std::sqrt(squares / static_cast<double>(tests.size() - 1));
    const bool has_factor = strategy.lower_deviation_factor || strategy.upper_deviation_factor;
    return Against(RangeAbout(forecasts.back(), deviation,
                              has_factor ? strategy.lower_deviation_factor : kUsualFactor,
                              has_factor ? strategy.upper_deviation_factor : kUsualFactor),
                   largest, runs);
  }

 private:
  /// How many earlier values to wait for, given the fewest that the arithmetic can do with.
  [[nodiscard]] std::size_t Needed(std::size_t least, std::size_t usual) const {
    return min_history_ ? std::max(least, static_cast<std::size_t>(*min_history_)) : usual;
  }

  [[nodiscard]] Assessment TooFew(std::size_t needed) const {
    return {.baseline = baseline_.size(), .needed = needed};
  }

  [[nodiscard]] Assessment Against(ExpectedRange range, double scale, std::size_t baseline) const {
    range = WithoutEndlessSides(range);
    return {IsWithin(point_.value, range, scale) ? Verdict::kPass : Verdict::kFail, range,
            baseline};
  }

  std::vector<PastValue> baseline_;
  std::optional<int> min_history_;
  PastValue point_;
};

}  // namespace

Assessment Assess(const AnomalyCondition& condition, std::span<const PastValue> earlier,
                  PastValue point) {
  return std::visit(PointAssessor(condition, earlier, point), condition.strategy);
}

Result<std::vector<Assessment>> Backtest(const AnomalyCondition& condition,
                                         std::span<const PastValue> series, std::size_t from,
                                         std::size_t to) {
  if (from > to) return UsageError("the interval starts at {}, after its end at {}", from, to);
  if (condition.behaviour == AnomalyBehaviour::kDeequ)
    return AssessAsDeequ(condition.strategy, series, from, to);
  to = std::min(to, series.size());
  if (to > kLongestBacktest) {
    return UsageError("this strategy can be tried on {} values at most, and there are {}",
                      WithCommas(kLongestBacktest), WithCommas(static_cast<std::int64_t>(to)));
  }
  std::vector<Assessment> assessments;
  for (std::size_t i = from; i < to; ++i)
    assessments.push_back(Assess(condition, series.first(i), series[i]));
  return assessments;
}

}  // namespace fireline
