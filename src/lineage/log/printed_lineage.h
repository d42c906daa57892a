#pragma once

#include <span>

#include "lineage/fields.h"
#include "lineage/log/plan_text.h"
#include "lineage/naming.h"
#include "lineage/plan/scope.h"

namespace fireline::lineage {

/// The datasets that the scans in an event's `sparkPlanInfo` read, subqueries included.
Datasets InputsOfPlanInfo(const Json& info, Naming& naming);

/// The columns of a printed plan's write, as far as text can tell. Names and literals are printed
/// without quotes, so the result is always partial.
Output ColumnsOfPrinted(std::span<const PrintedNode> nodes, Naming& naming);

}  // namespace fireline::lineage
