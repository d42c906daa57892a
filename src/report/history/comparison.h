#pragma once

#include <string>

#include "store/run_comparison.h"

namespace fireline {

std::string RenderComparison(const RunComparison& comparison, bool colour = false);
std::string RenderComparisonJson(const RunComparison& comparison);

}  // namespace fireline
