#include <utility>

#include "core/calendar.h"
#include "formats/convert/spelling.h"
#include "formats/yaml/anomaly_reader.h"

namespace fireline::convert {
namespace {

/// Gathers a strategy's name, and those of its parameters that are not at their defaults.
struct StrategySpeller {
  bool as_deequ = false;
  YamlPairs fields;

  void Limit(const char* key, const std::optional<double>& limit) {
    if (limit) fields.emplace_back(key, fmt::to_string(*limit));
  }

  template <class T>
  void Unless(const char* key, T value, T usual) {
    if (value != usual) fields.emplace_back(key, fmt::to_string(value));
  }

  void Rates(const auto& strategy) {
    Limit("max_rate_decrease", strategy.max_rate_decrease);
    Limit("max_rate_increase", strategy.max_rate_increase);
    Unless("order", strategy.order, 1);
  }

  void Factors(const auto& strategy) {
    if (!as_deequ && strategy.lower_deviation_factor == 3 && strategy.upper_deviation_factor == 3)
      return;
    Limit("lower_deviation_factor", strategy.lower_deviation_factor);
    Limit("upper_deviation_factor", strategy.upper_deviation_factor);
  }

  std::string operator()(const SimpleThresholdStrategy& strategy) {
    Limit("lower_bound", strategy.lower_bound);
    Limit("upper_bound", strategy.upper_bound);
    return "simple_thresholds";
  }

  std::string operator()(const AbsoluteChangeStrategy& strategy) {
    Rates(strategy);
    return "absolute_change";
  }

  std::string operator()(const RelativeChangeStrategy& strategy) {
    Rates(strategy);
    return "relative_rate_of_change";
  }

  std::string operator()(const BatchNormalStrategy& strategy) {
    Factors(strategy);
    Unless("include_interval", strategy.include_interval, false);
    return "batch_normal";
  }

  std::string operator()(const OnlineNormalStrategy& strategy) {
    Factors(strategy);
    Unless("ignore_start_percentage", strategy.ignore_start_percentage,
           as_deequ ? OnlineNormalStrategy().ignore_start_percentage : 0.0);
    Unless("ignore_anomalies", strategy.ignore_anomalies, true);
    return "online_normal";
  }

  std::string operator()(const HoltWintersStrategy& strategy) {
    fields.emplace_back("series_periodicity", fmt::to_string(strategy.series_periodicity));
    Factors(strategy);
    if (strategy.every) fields.emplace_back("every", SpellDuration(*strategy.every));
    return "holt_winters";
  }
};

/// A date alone stands for the instant that is `into_day` after its midnight.
std::string SpellInstant(std::int64_t micros, std::int64_t into_day) {
  if (FloorModulo(micros, kMicrosPerDay) != into_day) return YamlText(FormatInstant(micros));
  return FormatDate(FloorDivide(micros, kMicrosPerDay));
}

YamlPairs SpellBaseline(const AnomalyCondition& condition) {
  // Deequ's users write the ends of a long for "no limit", and those are no dates.
  constexpr std::int64_t kRemote = kMicrosPerDay * 365 * 8000;
  const auto& [tags, from, to] = condition.filter;
  YamlPairs pairs;
  YamlPairs wanted;
  for (const auto& [key, value] : tags) wanted.emplace_back(YamlName(key), YamlText(value));
  if (!wanted.empty()) pairs.emplace_back("tags", YamlMap(wanted));
  if (from && *from > -kRemote) pairs.emplace_back("since", SpellInstant(*from, 0));
  if (to && *to < kRemote) pairs.emplace_back("until", SpellInstant(*to, kMicrosPerDay - 1));
  if (condition.same)
    pairs.emplace_back("same", kSameTimeWords.at(std::to_underlying(*condition.same)));
  if (condition.window) pairs.emplace_back("window", SpellDuration(*condition.window));
  if (condition.min_history)
    pairs.emplace_back("min_history", fmt::to_string(*condition.min_history));
  return pairs;
}

}  // namespace

std::string SpellAnomaly(const AnomalyCondition& condition) {
  StrategySpeller speller{condition.behaviour == AnomalyBehaviour::kDeequ};
  std::string name = std::visit(speller, condition.strategy);
  if (speller.as_deequ) name += "_strategy";
  YamlPairs pairs = SpellBaseline(condition);
  if (pairs.empty() && speller.fields.empty()) return name;
  pairs.emplace(pairs.begin(), name, YamlMap(speller.fields));
  return YamlMap(pairs);
}

}  // namespace fireline::convert
