#pragma once

#include "fireline/check.h"
#include "verify/compared_sources.h"
#include "verify/rows/judged_rows.h"
#include "verify/used_files.h"

namespace fireline {

[[nodiscard]] bool WritesRows(const CheckOptions& options);

/// Fails, before the scan, for folders that cannot be written or that would replace an input.
Status CheckRowFolders(const CheckOptions& options, std::span<const UsedPath> used,
                       const Source& source);

/// Fails, once the rules have run, for a folder that holds a server's table that any of them read.
Status CheckNoTableIsReplaced(const CheckOptions& options, Suite& suite, const Source& source,
                              const ComparedSources& others);

/// Writes the folders that the options name, and tells of them in the report.
Status WriteRows(const CheckOptions& options, const JudgedRows& judged, Report& report);

/// Puts the row-level results in the report, if the rows are few enough.
Status ListRowResults(const JudgedRows& judged, Report& report);

}  // namespace fireline
