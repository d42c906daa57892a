#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "jobs/job.h"

namespace fireline::jobs {

/// Streams a job's log, or its last lines, in bounded memory.
Status CopyLog(const Job& job, std::optional<std::int64_t> last_lines,
               const std::function<Status(std::string_view)>& write);

}  // namespace fireline::jobs
