#pragma once

#include <array>
#include <string>
#include <string_view>

#include "formats/yaml/document.h"
#include "rules/anomaly/strategy.h"

namespace fireline {

/// In the order of `SameTime`.
inline constexpr std::array<std::string_view, 4> kSameTimeWords = {
    "day_of_week", "weekday_or_weekend", "hour_of_day", "day_of_month"};

/// What follows `anomaly:`: one strategy, and which runs make its baseline. A strategy under
/// Deequ's name, which ends in `_strategy`, has Deequ's behaviour.
Result<AnomalyCondition> ReadAnomaly(const YamlDocument& document, const YamlNode& node);

/// The same from YAML or JSON on its own. `origin` names the text in an error.
Result<AnomalyCondition> ParseAnomaly(std::string origin, std::string_view text);

}  // namespace fireline
