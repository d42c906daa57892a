#pragma once

#include <optional>
#include <string>

#include "fireline/report.h"
#include "report/json_writer.h"

namespace fireline {

/// `Mean of arr_delay where month = 1 for carrier = 'UA'`
std::string MetricPhrase(const Metric& metric);

/// `+2.5%`, or `+3` from zero. Empty unless both are finite numbers, and differ.
std::string ChangePhrase(const std::optional<Value>& before, const std::optional<Value>& after);

/// The fields that say which metric it is.
JsonObject MetricIdentityJson(const Metric& metric);

}  // namespace fireline
