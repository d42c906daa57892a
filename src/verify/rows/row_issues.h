#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "verify/rows/judged_rows.h"

namespace fireline {

/// A rule as the rows that fail it tell of it.
struct RowIssue {
  // As in the report.
  std::string id;
  std::string name;
  std::string rule;
  Severity severity = Severity::kError;
  bool is_named = false;  ///< Whether the suite gave that name.

  ExprPtr fails;
  ExprPtr reason;            ///< Text that is the same for rows that fail alike.
  ExprPtr details;           ///< Text with the row's cells, or its place.
  std::int32_t feature = 0;  ///< What it sets in a record, beside the bit of its severity.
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
