#pragma once

#include <cstddef>

#include "verify/rows/judged_rows.h"

namespace fireline {

/// Fills `RuleResult::example_rows` for the first rules that failed, with a read for each.
Status ListExampleRows(const JudgedRows& judged, std::size_t examples, Report& report);

}  // namespace fireline
