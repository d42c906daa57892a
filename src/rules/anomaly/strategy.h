#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "fireline/error.h"
#include "rules/history.h"

namespace fireline {

// The strategies, with Deequ's names for their parameters. A side that is not set has no limit.

struct SimpleThresholdStrategy {
  std::optional<double> lower_bound;
  std::optional<double> upper_bound;
};

/// Limits on the difference between neighbours, taken `order` times. A fall is negative.
struct AbsoluteChangeStrategy {
  std::optional<double> max_rate_decrease;
  std::optional<double> max_rate_increase;
  int order = 1;
};

/// Limits on the ratio of a value to the one `order` places before it.
struct RelativeChangeStrategy {
  std::optional<double> max_rate_decrease;
  std::optional<double> max_rate_increase;
  int order = 1;
};

struct BatchNormalStrategy {
  std::optional<double> lower_deviation_factor;
  std::optional<double> upper_deviation_factor;
  bool include_interval = false;  ///< Deequ's behaviour only.
};

struct OnlineNormalStrategy {
  std::optional<double> lower_deviation_factor;
  std::optional<double> upper_deviation_factor;
  double ignore_start_percentage = 0.1;  ///< Deequ's default; the YAML reader's is 0.
  bool ignore_anomalies = true;
};

struct HoltWintersStrategy {
  int series_periodicity = 7;
  // Fireline's behaviour only.
  std::optional<double> lower_deviation_factor;
  std::optional<double> upper_deviation_factor;
  std::optional<std::int64_t> every;  ///< Microseconds between runs, to notice a missed one.
};

using AnomalyStrategy =
    std::variant<SimpleThresholdStrategy, AbsoluteChangeStrategy, RelativeChangeStrategy,
                 BatchNormalStrategy, OnlineNormalStrategy, HoltWintersStrategy>;

enum class AnomalyBehaviour {
  /// A value is judged against earlier ones only, and is skipped while they are too few.
  kFireline,
  /// Deequ's arithmetic, surprises included. Too short a history fails the rule.
  kDeequ,
};

/// What an earlier run must share with the one being judged, in UTC.
enum class SameTime { kDayOfWeek, kWeekdayOrWeekend, kHourOfDay, kDayOfMonth };

/// Asks that a metric be in line with its own history.
struct AnomalyCondition {
  AnomalyStrategy strategy;
  AnomalyBehaviour behaviour = AnomalyBehaviour::kFireline;
  HistoryFilter filter;
  // Fireline's behaviour only.
  std::optional<SameTime> same;
  std::optional<std::int64_t> window;  ///< Microseconds before the run that its baseline covers.
  std::optional<int> min_history;      ///< Replaces the strategy's own idea of enough runs.
};

/// Refuses parameters that make no sense, such as a strategy with no limit on either side.
Status Validate(const AnomalyStrategy& strategy);

}  // namespace fireline
