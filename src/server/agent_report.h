#pragma once

#include "fireline/report.h"
#include "server/route.h"
#include "store/registry.h"

namespace fireline::server {

/// The results that an agent saved, as the report that `check` would have made: in the suite's
/// order, with its names, ids and metrics, and with `at` for its clock. The caller names the source
/// and the engine.
Refusable<Report> ReportOfResults(const Json& results, const TableSuite& suite, std::int64_t at);

}  // namespace fireline::server
