#pragma once

#include <functional>
#include <span>
#include <string>

#include "jobs/registry.h"

namespace fireline::jobs {

struct Outcome {
  int exit_code = 0;
  std::string error;
};

/// Registers a job with these fields, and has a copy of this process do the work, in a session of
/// its own and with the job's log as its output. Returns once the job is running. The copy gets its
/// secrets in memory, so none is in a file or a command line. Of the open files it keeps only
/// `kept_descriptors`. Call it before any thread starts.
Result<Job> Detach(const Registry& registry, const Record& fields,
                   std::span<const int> kept_descriptors,
                   const std::function<Outcome(const Job&)>& work);

/// Closes every descriptor past the standard three, but for these.
void CloseAllBut(std::span<const int> kept);

}  // namespace fireline::jobs
