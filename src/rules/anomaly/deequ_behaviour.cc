#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "core/error.h"
#include "core/text.h"
#include "rules/anomaly/arithmetic.h"
#include "rules/anomaly/assessment.h"
#include "rules/anomaly/holt_winters.h"

namespace fireline {
namespace {

/// What Deequ puts for a limit or a factor that is not set.
constexpr double kGreatest = std::numeric_limits<double>::max();

/// Deequ's strategies, operation for operation, since rounding decides a value on a bound.
class DeequDetector {
 public:
  using Assessments = Result<std::vector<Assessment>>;

  DeequDetector(std::span<const PastValue> series, std::size_t from, std::size_t to)
      : values_(std::from_range, series | std::views::transform(&PastValue::value)),
        asked_from_(from),
        asked_to_(to),
        from_(std::min(from, series.size())),
        to_(std::min(to, series.size())) {}

  Assessments operator()(const SimpleThresholdStrategy& strategy) const {
    const ExpectedRange limits{strategy.lower_bound, strategy.upper_bound};
    return Each([&](std::size_t i) { return Found(IsOutside(values_[i], limits), limits, 0); });
  }

  Assessments operator()(const AbsoluteChangeStrategy& strategy) const {
    const ExpectedRange limits{strategy.max_rate_decrease, strategy.max_rate_increase};
    const auto order = static_cast<std::size_t>(strategy.order);
    const std::vector<double> changes = RepeatedDifferences(values_, strategy.order);
    return Each([&](std::size_t i) {
      if (i < order) return Assessment{.baseline = i, .needed = order};
      const double change = changes[i - order];
      return Found(IsOutside(change, limits), ShiftedRange(values_[i] - change, limits), order);
    });
  }

  Assessments operator()(const RelativeChangeStrategy& strategy) const {
    const ExpectedRange limits{strategy.max_rate_decrease, strategy.max_rate_increase};
    const auto order = static_cast<std::size_t>(strategy.order);
    return Each([&](std::size_t i) {
      if (i < order) return Assessment{.baseline = i, .needed = order};
      const double base = values_[i - order];
      // Any move from 0 is an infinite ratio, which is past even a limit that is not set.
      return Found(IsOutside(values_[i] / base, limits),
                   base == 0 ? ExpectedRange{0, 0} : ScaledRange(base, limits), 1);
    });
  }

  Assessments operator()(const BatchNormalStrategy& strategy) const {
    if (values_.empty()) return UsageError("batch_normal_strategy needs at least one value");
    if (!strategy.include_interval && asked_to_ - asked_from_ >= values_.size()) {
      return UsageError(
          "batch_normal_strategy learns from the values that it does not judge, so the interval "
          "must be shorter than the {}, unless include_interval is true",
          Counted(std::ssize(values_), "value"));
    }
    RunningSpread spread;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (strategy.include_interval || i < from_ || i >= to_) spread.Add(values_[i]);
    }
    const double deviation = spread.SampleDeviation();
    const auto [low, high] = Bounds(strategy, spread.mean, deviation);
    return Each([&](std::size_t i) {
      return Found(values_[i] < low || values_[i] > high, Shown(strategy, spread.mean, deviation),
                   spread.count - static_cast<std::size_t>(strategy.include_interval));
    });
  }

  Assessments operator()(const OnlineNormalStrategy& strategy) const {
    const double ignored = static_cast<double>(values_.size()) * strategy.ignore_start_percentage;
    std::vector<Assessment> assessments;
    double mean = 0;
    double squares = 0;
    for (std::size_t i = 0; i < to_; ++i) {
      const double value = values_[i];
      const auto count = static_cast<double>(i + 1);
      const double next_mean = mean + ((1.0 / count) * (value - mean));
      const double next_squares = squares + ((value - mean) * (value - next_mean));
      if (i >= from_ && static_cast<double>(i) < ignored) {
        assessments.push_back(
            {.baseline = i, .needed = static_cast<std::size_t>(std::ceil(ignored))});
      } else if (i >= from_) {
        const double deviation = std::sqrt(next_squares / count);
        const auto [low, high] = Bounds(strategy, next_mean, deviation);
        const bool inside = value >= low && value <= high;
        assessments.push_back(Found(!inside, Shown(strategy, next_mean, deviation), i));
        if (!inside && strategy.ignore_anomalies) continue;
      }
      mean = next_mean;
      squares = next_squares;
    }
    return assessments;
  }

  Assessments operator()(const HoltWintersStrategy& strategy) const {
    constexpr double kFactor = 1.96;
    const auto period = static_cast<std::size_t>(strategy.series_periodicity);
    if (from_ < 2 * period) {
      return UsageError(
          "holt_winters_strategy needs two full cycles, which is {} values, before the first that "
          "it judges, and has {}",
          2 * period, from_);
    }
    if (asked_from_ == asked_to_) return UsageError("the interval is empty");
    const std::span<const double> training = std::span(values_).first(from_);
    const std::vector<double> forecasts = HoltWintersForecasts(training, period, to_ - from_);
    RunningSpread errors;
    for (std::size_t i = 0; i < from_; ++i) errors.Add(std::abs(training[i] - forecasts[i]));
    const double margin = kFactor * errors.SampleDeviation();
    return Each([&](std::size_t i) {
      return Found(std::abs(values_[i] - forecasts[i]) > margin,
                   ShiftedRange(forecasts[i], {-margin, margin}), from_);
    });
  }

 private:
  [[nodiscard]] std::vector<Assessment> Each(const auto& assess) const {
    return {std::from_range, std::views::iota(from_, to_) | std::views::transform(assess)};
  }

  static Assessment Found(bool anomalous, ExpectedRange expected, std::size_t baseline) {
    return {anomalous ? Verdict::kFail : Verdict::kPass, WithoutEndlessSides(expected), baseline};
  }

  static bool IsOutside(double value, ExpectedRange limits) {
    return value < limits.low.value_or(-kGreatest) || value > limits.high.value_or(kGreatest);
  }

  static std::pair<double, double> Bounds(const auto& strategy, double mean, double deviation) {
    return {mean - (strategy.lower_deviation_factor.value_or(kGreatest) * deviation),
            mean + (strategy.upper_deviation_factor.value_or(kGreatest) * deviation)};
  }

  /// A side with no factor is open, unless there is no deviation to multiply.
  static ExpectedRange Shown(const auto& strategy, double mean, double deviation) {
    const auto [low, high] = Bounds(strategy, mean, deviation);
    ExpectedRange range;
    if (strategy.lower_deviation_factor || deviation == 0) range.low = low;
    if (strategy.upper_deviation_factor || deviation == 0) range.high = high;
    return range;
  }

  std::vector<double> values_;
  std::size_t asked_from_;
  std::size_t asked_to_;
  std::size_t from_;
  std::size_t to_;
};

}  // namespace

Result<std::vector<Assessment>> AssessAsDeequ(const AnomalyStrategy& strategy,
                                              std::span<const PastValue> series, std::size_t from,
                                              std::size_t to) {
  FIRELINE_TRY(Validate(strategy));
  return std::visit(DeequDetector(series, from, to), strategy);
}

}  // namespace fireline
