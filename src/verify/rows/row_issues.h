#pragma once

#include <string>
#include <vector>

#include "verify/rows/judged_rows.h"

namespace fireline {

/// A result as the rows that fail it tell of it.
struct RowIssue {
  const RuleResult* result = nullptr;
  ExprPtr fails;
  ExprPtr reason;   ///< Text that is the same for rows that fail alike.
  ExprPtr details;  ///< Text with the row's cells, or its place.
  bool is_malformation = false;
};

/// In the report's order.
Result<std::vector<RowIssue>> IssuesOf(const JudgedRows& judged, const Report& report);

/// True where a row has an issue of that severity; a literal false if none has.
ExprPtr HasIssue(const std::vector<RowIssue>& issues, Severity severity);

/// A quarantined row's `_issues`, which are its errors.
Shape QuarantineIssues(const std::vector<RowIssue>& issues);

// The columns of the Spark Records envelope that tell of issues.
Result<Shape> RecordFeatures(const std::vector<RowIssue>& issues, const BindContext& context);
Result<Shape> RecordIssues(const std::vector<RowIssue>& issues, const BindContext& context);

}  // namespace fireline
