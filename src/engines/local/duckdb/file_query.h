#pragma once

#include <stop_token>
#include <string>

#include "engines/sql/session.h"

namespace fireline {

/// Runs a statement in DuckDB's own dialect, on the files that it names, in UTC. It can neither
/// fetch an extension nor change a setting. It can write files: the guard is the caller's to apply.
Status RunOnFiles(const std::string& sql, const ResultSink& sink, const std::stop_token& stop);

}  // namespace fireline
