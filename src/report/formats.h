#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fireline/report.h"

namespace fireline {

/// The words of `--format`.
const std::vector<std::string>& ReportFormats();

/// `format` is one of those.
std::string RenderReport(const Report& report, std::string_view format, bool colour = false);

}  // namespace fireline
