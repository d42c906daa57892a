#pragma once

#include "verify/rows/judged_rows.h"

namespace fireline {

/// Gives each failed rule that judges rows the slices that hold most of its failures. It takes four
/// rounds of aggregates for all rules together, so no row leaves the engine.
Status Explain(const JudgedRows& judged, Report& report);

}  // namespace fireline
