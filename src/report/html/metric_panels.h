#pragma once

#include <functional>

#include "fireline/report.h"
#include "report/html/html.h"

namespace fireline::html {

/// A panel for each histogram, count of data types and sketch among a report's metrics.
Html DistributionPanels(const Report& report);

/// A panel for the trend of each metric that is wanted, by its index. Bins are left out.
Html TrendPanels(const Report& report, const std::function<bool(std::size_t)>& is_wanted);

}  // namespace fireline::html
