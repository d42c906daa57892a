#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "jobs/job.h"

namespace fireline::jobs {

std::string HostName();

/// The worker's process id, if the record has one that is safe to signal.
std::optional<pid_t> WorkerOf(const Record& record);

/// Whether the job's own worker lives, rather than a later process with the same id.
bool IsAlive(const Job& job, const Record& record);

}  // namespace fireline::jobs
