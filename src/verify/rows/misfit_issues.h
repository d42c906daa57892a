#pragma once

#include <vector>

#include "verify/rows/row_issues.h"

namespace fireline {

/// A cell that does not parse reads as null, so a rule such as `unique`, or a filter, may fail for
/// it without counting its row. This gives an issue for each column of such cells, for the rows
/// that are not `bad` already.
std::vector<RowIssue> MisfitIssues(const JudgedRows& judged, const Report& report,
                                   const ExprPtr& bad);

}  // namespace fireline
