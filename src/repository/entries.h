#pragma once

#include <optional>
#include <vector>

#include "formats/deequ/analyzer.h"
#include "repository/runs.h"

namespace fireline::repository {

/// An entry's values, under the very names that the same rule would report. Nothing if the entry
/// is not understood.
std::optional<std::vector<Metric>> MetricsIn(const Entry& entry);

/// For an analyzer that succeeded and that some release can load. Nothing if a report's metrics do
/// not make one of Deequ's: they are times, say, or lack the sketch behind KLL's buckets.
std::optional<Entry> EntryOf(const AnalyzerMetrics& measured);

}  // namespace fireline::repository
