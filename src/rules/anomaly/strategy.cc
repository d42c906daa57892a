#include "rules/anomaly/strategy.h"

#include <cmath>
#include <string_view>

#include "core/error.h"

namespace fireline {
namespace {

constexpr int kMostOrder = 1000;
constexpr int kMostPeriodicity = 10'000;

Status ValidateSides(std::optional<double> low, std::string_view low_name,
                     std::optional<double> high, std::string_view high_name) {
  if (!low && !high) return UsageError("the strategy needs {}, {} or both", low_name, high_name);
  if (low && std::isnan(*low)) return UsageError("{} cannot be NaN", low_name);
  if (high && std::isnan(*high)) return UsageError("{} cannot be NaN", high_name);
  return {};
}

Status ValidateLimits(std::optional<double> low, std::string_view low_name,
                      std::optional<double> high, std::string_view high_name) {
  FIRELINE_TRY(ValidateSides(low, low_name, high, high_name));
  if (low && high && *low > *high)
    return UsageError("{} ({}) is above {} ({})", low_name, *low, high_name, *high);
  return {};
}

Status ValidateChange(const auto& strategy, int least_order) {
  if (strategy.order < least_order || strategy.order > kMostOrder)
    return UsageError("order must be from {} to {}", least_order, kMostOrder);
  return ValidateLimits(strategy.max_rate_decrease, "max_rate_decrease", strategy.max_rate_increase,
                        "max_rate_increase");
}

Status ValidateFactors(const auto& strategy) {
  FIRELINE_TRY(ValidateSides(strategy.lower_deviation_factor, "lower_deviation_factor",
                             strategy.upper_deviation_factor, "upper_deviation_factor"));
  if (strategy.lower_deviation_factor.value_or(0) < 0 ||
      strategy.upper_deviation_factor.value_or(0) < 0) {
    return UsageError("a deviation factor cannot be negative");
  }
  return {};
}

Status ValidateStrategy(const SimpleThresholdStrategy& strategy) {
  return ValidateLimits(strategy.lower_bound, "lower_bound", strategy.upper_bound, "upper_bound");
}

Status ValidateStrategy(const AbsoluteChangeStrategy& strategy) {
  return ValidateChange(strategy, 0);
}

Status ValidateStrategy(const RelativeChangeStrategy& strategy) {
  return ValidateChange(strategy, 1);
}

Status ValidateStrategy(const BatchNormalStrategy& strategy) { return ValidateFactors(strategy); }

Status ValidateStrategy(const OnlineNormalStrategy& strategy) {
  const double share = strategy.ignore_start_percentage;
  if (std::isnan(share) || share < 0 || share > 1)
    return UsageError("ignore_start_percentage must be from 0 to 1");
  return ValidateFactors(strategy);
}

Status ValidateStrategy(const HoltWintersStrategy& strategy) {
  if (strategy.series_periodicity < 1 || strategy.series_periodicity > kMostPeriodicity)
    return UsageError("series_periodicity must be from 1 to {}", kMostPeriodicity);
  if (!strategy.lower_deviation_factor && !strategy.upper_deviation_factor) return {};
  return ValidateFactors(strategy);
}

}  // namespace

Status Validate(const AnomalyStrategy& strategy) {
  return std::visit([](const auto& chosen) { return ValidateStrategy(chosen); }, strategy);
}

}  // namespace fireline
