#pragma once

#include <string>

#include "fireline/error.h"
#include "fireline/report.h"

namespace fireline::publish {

/// Posts the JSON report, or a message for Slack. The URL is a secret, which no error repeats.
Status CallWebhook(const std::string& url, bool for_slack, const Report& report);

}  // namespace fireline::publish
