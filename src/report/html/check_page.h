#pragma once

#include "fireline/report.h"
#include "report/html/html.h"

namespace fireline::html {

/// The verdict, the rules from worst to best, and the charts. `more` is a line for the heading.
Html CheckContent(const Report& report, const Html& more = {});

}  // namespace fireline::html
