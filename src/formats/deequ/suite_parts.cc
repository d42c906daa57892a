#include "formats/deequ/suite_parts.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>
#include <vector>

#include "core/error.h"

namespace fireline {
namespace {

constexpr std::array<std::string_view, 6> kColumnFields = {
    "column", "columns", "first_column", "second_column", "numerator", "denominator"};

void AddAnalyzerFields(const ProtoField& message, DeequAnalyzer& analyzer) {
  std::vector<Value> quantiles;
  for (const ProtoField& field : message.fields) {
    if (std::ranges::contains(kColumnFields, field.name)) {
      analyzer.columns.push_back(field.value.string());
    } else if (field.name == "where") {
      analyzer.where = field.value.string();
    } else if (field.name == "quantiles") {
      quantiles.push_back(field.value);
    } else if (field.name == "options") {
      analyzer.options = {field.Text("null_behaviour"), field.Text("filtered_row_outcome")};
    } else if (field.value.is_null()) {
      AddAnalyzerFields(field, analyzer);
    } else {
      analyzer.parameters[field.name == "expressions" ? "sql" : field.name] =
          field.value.type().IsIntegral() ? Value::Double(field.value.ToDouble()) : field.value;
    }
  }
  if (!quantiles.empty()) {
    analyzer.parameters["quantiles"] =
        Value::Nested(std::move(quantiles), Type::Array(TypeId::kDouble));
  }
}

AnomalyStrategy StrategyOfMessage(const ProtoField& choice) {
  const auto number = [&](std::string_view field) {
    return choice.Get(field).transform(&Value::ToDouble);
  };
  const auto flag = [&](std::string_view field, bool fallback) {
    return choice.Get(field).transform(&Value::boolean).value_or(fallback);
  };
  if (choice.name == "simple_thresholds_strategy")
    return SimpleThresholdStrategy{number("lower_bound"), number("upper_bound")};
  const auto lower = number("lower_deviation_factor");
  const auto upper = number("upper_deviation_factor");
  if (choice.name == "batch_normal_strategy")
    return BatchNormalStrategy{lower, upper, flag("include_interval", false)};
  if (choice.name == "online_normal_strategy") {
    return OnlineNormalStrategy{lower, upper, number("ignore_start_percentage").value_or(0.1),
                                flag("ignore_anomalies", true)};
  }
  const auto decrease = number("max_rate_decrease");
  const auto increase = number("max_rate_increase");
  const auto order = static_cast<int>(number("order").value_or(1));
  if (choice.name == "absolute_change_strategy")
    return AbsoluteChangeStrategy{decrease, increase, order};
  return RelativeChangeStrategy{decrease, increase, order};
}

HistoryFilter FilterOfConfig(const ProtoField& config) {
  const auto micros = [](const Value& millis) {
    constexpr std::int64_t kMostMillis = std::numeric_limits<std::int64_t>::max() / 1000;
    return std::clamp(millis.integer(), -kMostMillis, kMostMillis) * 1000;
  };
  return {TagsOfMap(config, "with_tag_values"), config.Get("after_date").transform(micros),
          config.Get("before_date").transform(micros)};
}

}  // namespace

DeequAnalyzer AnalyzerOfMessage(const ProtoField& choice) {
  DeequAnalyzer analyzer{std::string(DeequClassOf(choice.name))};
  const bool takes_options = std::ranges::contains(FindAnalyzer(choice.name)->parameters,
                                                   "null_behaviour", &Analyzer::Parameter::name);
  if (takes_options) analyzer.options = {"Ignore", "NULL"};
  AddAnalyzerFields(choice, analyzer);
  return analyzer;
}

Result<AnomalyCondition> ConditionOfDetection(const ProtoField& detection) {
  const ProtoField* strategy = detection.Find("anomaly_detection_strategy");
  if (strategy == nullptr || strategy->fields.empty())
    return UsageError("{} names no anomaly_detection_strategy", detection.place);
  const ProtoField& choice = strategy->fields.front();
  AnomalyCondition condition{StrategyOfMessage(choice), AnomalyBehaviour::kDeequ};
  if (const Status valid = Validate(condition.strategy); !valid)
    return UsageError("{}: {}", choice.place, valid.error().message);
  if (const ProtoField* config = detection.Find("config"))
    condition.filter = FilterOfConfig(*config);
  return condition;
}

std::map<std::string, std::string, std::less<>> TagsOfMap(const ProtoField& owner,
                                                          std::string_view field) {
  std::map<std::string, std::string, std::less<>> tags;
  for (const ProtoField& entry : owner.All(field)) tags[entry.Text("key")] = entry.Text("value");
  return tags;
}

}  // namespace fireline
