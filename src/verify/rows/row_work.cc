#include "verify/rows/row_work.h"

#include <algorithm>

#include "core/error.h"
#include "verify/explain/explain.h"
#include "verify/rows/example_rows.h"
#include "verify/rows/row_outputs.h"

namespace fireline {

bool RowWork::ListsRowResults() const {
  return suite_.wants_row_results && options_.list_row_results && options_.examples > 0 &&
         options_.from_states.empty();
}

bool RowWork::ListsExampleRows() const {
  return options_.illustrate && options_.examples > 0 && options_.from_states.empty();
}

bool RowWork::IsWanted() const {
  return WritesRows(options_) || options_.explain || ListsRowResults() || ListsExampleRows();
}

Status RowWork::CheckOptionsAgree(bool is_dry_run) const {
  if (options_.explain && options_.examples == 0)
    return UsageError("--explain shows cells, which --examples 0 forbids");
  if (options_.explain && !options_.from_states.empty())
    return UsageError("--from-states reads no rows, so it takes no --explain");
  if (is_dry_run && (WritesRows(options_) || options_.explain))
    return UsageError("--show-sql runs nothing, so it can neither write rows nor explain failures");
  if (options_.overwrite && !WritesRows(options_))
    return UsageError("--overwrite is for --quarantine, --clean, --records and --row-results");
  if (!options_.flight.empty() && options_.records.empty())
    return UsageError("--flight is for --records");
  return {};
}

Status RowWork::Do(const Source& source, Report& report) const {
  const bool lists = ListsRowResults();
  const bool writes_results = !options_.row_results.empty();
  if (suite_.wants_row_results && !lists && !writes_results)
    report.notes.emplace_back("the suite asks for row-level results; --row-results writes them");
  const bool shows_rows =
      ListsExampleRows() && std::ranges::any_of(report.results, [](const RuleResult& result) {
        return result.status == Verdict::kFail && result.failing_rows > 0;
      });
  if (!WritesRows(options_) && !options_.explain && !lists && !shows_rows) return {};
  const bool wants_faults = options_.explain || shows_rows || !options_.quarantine.empty() ||
                            !options_.clean.empty() || !options_.records.empty();
  const JudgedRows judged =
      FIRELINE_TRY(JudgedRows::Open(source, report, {wants_faults, lists || writes_results}));
  if (options_.explain) FIRELINE_TRY(Explain(judged, report));
  if (shows_rows) FIRELINE_TRY(ListExampleRows(judged, options_.examples, report));
  if (lists) FIRELINE_TRY(ListRowResults(judged, report));
  return WriteRows(options_, judged, report);
}

}  // namespace fireline
