#pragma once

#include <cstdint>
#include <optional>

#include "jobs/job.h"

namespace fireline::jobs {

/// The job's true record. One whose worker has gone without a word is saved as over.
Result<Record> Reconcile(const Job& job);

/// The record once the job is over, or as it is after `patience` microseconds.
Result<Record> Await(const Job& job, std::optional<std::int64_t> patience);

/// Stops the worker, which first interrupts its work on the server, and gives the last record.
Result<Record> Cancel(const Job& job);

}  // namespace fireline::jobs
