#pragma once

#include "fireline/report.h"
#include "report/html/html.h"

namespace fireline::html {

struct CardStyle {
  bool is_open = false;
  bool has_chart = true;  ///< If not, its history is only a sparkline.
};

/// A line with the rule's verdict and value, which opens to tell the rest.
Html RuleCard(const RuleResult& result, const Report& report, CardStyle style);

}  // namespace fireline::html
