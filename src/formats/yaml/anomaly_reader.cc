#include "formats/yaml/anomaly_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/duration.h"
#include "core/text.h"

namespace fireline {
namespace {

constexpr std::string_view kDeequSuffix = "_strategy";
constexpr std::array<std::string_view, 6> kStrategyNames = {
    "simple_thresholds", "absolute_change", "relative_rate_of_change",
    "batch_normal",      "online_normal",   "holt_winters"};
constexpr std::array<std::string_view, 6> kBaselineKeys = {"tags", "since",  "until",
                                                           "same", "window", "min_history"};

/// Reads a map's values into fields, keeping the first error. A null leaves its field as it is.
class AnomalyFields {
 public:
  AnomalyFields(const YamlDocument& document, const YamlNode& map)
      : document_(document), map_(map) {}

  void Number(std::string_view key, auto& field) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    Read(key, field,
         [&](const YamlNode& node) { return document_.Number(node, key, -kInfinity, kInfinity); });
  }

  void Count(std::string_view key, auto& field) {
    Read(key, field, [&](const YamlNode& node) -> Result<int> {
      const double number = FIRELINE_TRY(document_.Number(node, key, 0, 1'000'000));
      if (number == std::floor(number)) return static_cast<int>(number);
      return document_.ErrorAt(node, "{} must be a whole number", key);
    });
  }

  void Flag(std::string_view key, bool& field) {
    Read(key, field, [&](const YamlNode& node) { return document_.Flag(node, key); });
  }

  void Duration(std::string_view key, std::optional<std::int64_t>& field) {
    Read(key, field, [&](const YamlNode& node) -> Result<std::int64_t> {
      const std::string text = FIRELINE_TRY(document_.Text(node, key));
      if (const auto micros = ParseDuration(text); micros && *micros > 0) return *micros;
      return document_.ErrorAt(node, "{} must be a duration such as 1h or 28d, not {}", key,
                               Quoted(text));
    });
  }

  /// A date alone stands for the instant that is `into_day` after its midnight.
  void Time(std::string_view key, std::optional<std::int64_t>& field, std::int64_t into_day) {
    Read(key, field, [&](const YamlNode& node) -> Result<std::int64_t> {
      const std::string text = FIRELINE_TRY(document_.Text(node, key));
      if (const auto micros = ParseTimestamp(text); micros && std::ranges::count(text, '-') >= 2)
        return *micros + (text.find_first_of(" T") == std::string::npos ? into_day : 0);
      return document_.ErrorAt(node, "{} must be a date or a time such as 2031-06-10, not {}", key,
                               Quoted(text));
    });
  }

  void Read(std::string_view key, auto& field, const auto& read) {
    keys_.push_back(key);
    const YamlNode* node = map_.Find(key);
    if (!status_ || node == nullptr || node->IsNull()) return;
    status_ = read(*node).transform([&](auto value) { field = std::move(value); });
  }

  [[nodiscard]] const Status& status() const { return status_; }
  /// Those asked for so far.
  [[nodiscard]] std::span<const std::string_view> keys() const { return keys_; }

 private:
  const YamlDocument& document_;
  const YamlNode& map_;
  std::vector<std::string_view> keys_;
  Status status_;
};

template <class Strategy>
Strategy ReadChangeStrategy(AnomalyFields& fields) {
  Strategy strategy;
  fields.Number("max_rate_decrease", strategy.max_rate_decrease);
  fields.Number("max_rate_increase", strategy.max_rate_increase);
  fields.Count("order", strategy.order);
  return strategy;
}

void ReadDeviationFactors(AnomalyFields& fields, bool as_deequ, auto& strategy) {
  fields.Number("lower_deviation_factor", strategy.lower_deviation_factor);
  fields.Number("upper_deviation_factor", strategy.upper_deviation_factor);
  if (!as_deequ && !strategy.lower_deviation_factor && !strategy.upper_deviation_factor)
    strategy.lower_deviation_factor = strategy.upper_deviation_factor = 3;
}

AnomalyStrategy ReadStrategyFields(std::string_view name, bool as_deequ, AnomalyFields& fields) {
  if (name == "absolute_change") return ReadChangeStrategy<AbsoluteChangeStrategy>(fields);
  if (name == "relative_rate_of_change") return ReadChangeStrategy<RelativeChangeStrategy>(fields);
  if (name == "batch_normal") {
    BatchNormalStrategy strategy;
    ReadDeviationFactors(fields, as_deequ, strategy);
    fields.Flag("include_interval", strategy.include_interval);
    return strategy;
  }
  if (name == "online_normal") {
    OnlineNormalStrategy strategy;
    if (!as_deequ) strategy.ignore_start_percentage = 0;
    ReadDeviationFactors(fields, as_deequ, strategy);
    fields.Number("ignore_start_percentage", strategy.ignore_start_percentage);
    fields.Flag("ignore_anomalies", strategy.ignore_anomalies);
    return strategy;
  }
  if (name == "holt_winters") {
    HoltWintersStrategy strategy;
    fields.Count("series_periodicity", strategy.series_periodicity);
    if (as_deequ) return strategy;
    ReadDeviationFactors(fields, as_deequ, strategy);
    fields.Duration("every", strategy.every);
    return strategy;
  }
  SimpleThresholdStrategy strategy;
  fields.Number("lower_bound", strategy.lower_bound);
  fields.Number("upper_bound", strategy.upper_bound);
  return strategy;
}

/// One of `kStrategyNames`, if the key is that or Deequ's name for it.
std::optional<std::string_view> StrategyNamed(std::string_view key) {
  if (key.ends_with(kDeequSuffix)) key.remove_suffix(kDeequSuffix.size());
  // Deequ's class has the singular, and its wire format the plural.
  if (key == "simple_threshold") return kStrategyNames.front();
  const auto* found = std::ranges::find(kStrategyNames, key);
  return found == kStrategyNames.end() ? std::nullopt : std::optional(*found);
}

Result<AnomalyCondition> ReadStrategyEntry(const YamlDocument& document, const YamlEntry& entry) {
  const auto& [key, value] = entry;
  const bool as_deequ = key.text.ends_with(kDeequSuffix);
  AnomalyFields fields(document, value);
  const AnomalyStrategy strategy = ReadStrategyFields(*StrategyNamed(key.text), as_deequ, fields);
  for (const YamlEntry& parameter : value.entries) {
    if (std::ranges::contains(kBaselineKeys, parameter.key.text)) {
      return document.ErrorAt(parameter.key, "{} belongs beside {}, not inside it",
                              parameter.key.text, key.text);
    }
  }
  if (!value.IsNull()) FIRELINE_TRY(document.ExpectKeys(value, key.text, fields.keys()));
  FIRELINE_TRY(fields.status());
  FIRELINE_TRY(document.At(key, Validate(strategy)));
  if (const auto* batch = std::get_if<BatchNormalStrategy>(&strategy);
      batch != nullptr && batch->include_interval && !as_deequ) {
    return document.ErrorAt(key,
                            "batch_normal judges a value against earlier ones only; "
                            "include_interval needs batch_normal_strategy");
  }
  return AnomalyCondition{strategy,
                          as_deequ ? AnomalyBehaviour::kDeequ : AnomalyBehaviour::kFireline};
}

Result<decltype(HistoryFilter::tags)> ReadRequiredTags(const YamlDocument& document,
                                                       const YamlNode& node) {
  if (!node.IsMap()) return document.ErrorAt(node, "tags must be a map, as in {{env: prod}}");
  decltype(HistoryFilter::tags) tags;
  for (const auto& [key, value] : node.entries)
    tags[key.text] = FIRELINE_TRY(document.Text(value, key.text));
  return tags;
}

Status ReadBaseline(const YamlDocument& document, const YamlNode& node,
                    AnomalyCondition& condition) {
  HistoryFilter& filter = condition.filter;
  AnomalyFields fields(document, node);
  fields.Read("tags", filter.tags,
              [&](const YamlNode& tags) { return ReadRequiredTags(document, tags); });
  fields.Time("since", filter.from, 0);
  fields.Time("until", filter.to, kMicrosPerDay - 1);
  fields.Read("same", condition.same, [&](const YamlNode& same) -> Result<SameTime> {
    const std::string word = FIRELINE_TRY(document.Word(same, "same", kSameTimeWords));
    return static_cast<SameTime>(std::ranges::find(kSameTimeWords, word) - kSameTimeWords.begin());
  });
  fields.Duration("window", condition.window);
  fields.Count("min_history", condition.min_history);
  FIRELINE_TRY(fields.status());
  if (filter.from && filter.to && *filter.from > *filter.to)
    return document.ErrorAt(node, "since is later than until, so no run can be in the baseline");
  if (condition.behaviour == AnomalyBehaviour::kDeequ &&
      (condition.same || condition.window || condition.min_history)) {
    return document.ErrorAt(node,
                            "Deequ's strategies take no same, window or min_history; to use them, "
                            "drop '_strategy' from the name");
  }
  return {};
}

Result<const YamlEntry*> FindStrategyEntry(const YamlDocument& document, const YamlNode& map) {
  const YamlEntry* found = nullptr;
  for (const YamlEntry& entry : map.entries) {
    if (std::ranges::contains(kBaselineKeys, entry.key.text)) continue;
    if (!StrategyNamed(entry.key.text)) {
      std::vector<std::string> names(kStrategyNames.begin(), kStrategyNames.end());
      if (entry.key.text.ends_with(kDeequSuffix)) {
        for (std::string& name : names) name += kDeequSuffix;
      }
      std::vector<std::string_view> keys(std::from_range, names);
      keys.append_range(kBaselineKeys);
      return document.UnknownKey(entry.key, "anomaly", keys);
    }
    if (found != nullptr) {
      return document.ErrorAt(entry.key, "{} and {} are two strategies; give each its own rule",
                              found->key.text, entry.key.text);
    }
    found = &entry;
  }
  if (found != nullptr) return found;
  return document.ErrorAt(map, "anomaly needs a strategy: one of {}",
                          fmt::join(kStrategyNames, ", "));
}

}  // namespace

Result<AnomalyCondition> ReadAnomaly(const YamlDocument& document, const YamlNode& node) {
  if (node.kind == YamlNode::Kind::kScalar && !ParseFlag(node.text)) {
    return ReadAnomaly(document, {.kind = YamlNode::Kind::kMap,
                                  .line = node.line,
                                  .entries = {{node, {.line = node.line}}}});
  }
  const YamlEntry* entry = FIRELINE_TRY(FindStrategyEntry(document, node));
  AnomalyCondition condition = FIRELINE_TRY(ReadStrategyEntry(document, *entry));
  FIRELINE_TRY(ReadBaseline(document, node, condition));
  return condition;
}

Result<AnomalyCondition> ParseAnomaly(std::string origin, std::string_view text) {
  const Parameters none;
  const YamlDocument document = FIRELINE_TRY(YamlDocument::Parse(std::move(origin), text, none));
  return ReadAnomaly(document, document.root());
}

}  // namespace fireline
