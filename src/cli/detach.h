#pragma once

#include <functional>
#include <string>

#include "cli/command.h"
#include "jobs/registry.h"

namespace fireline::cli {

Result<jobs::Registry> OpenRegistry();

/// Starts the work as a job with these fields, and prints its id.
Result<ExitCode> RunAsJob(const Invocation& invocation, jobs::Record fields,
                          const std::function<Result<ExitCode>(const jobs::Job&)>& work);

/// `--detach`.
class DetachFlag {
 public:
  explicit DetachFlag(const Invocation& invocation) : invocation_(&invocation) {}

  void AddTo(CLI::App& command);
  [[nodiscard]] bool is_set() const { return is_set_; }

  /// Does the work here, or as a job if the flag is set.
  Result<ExitCode> Run(const std::string& kind, const std::string& source,
                       const std::function<Result<ExitCode>()>& work) const;

 private:
  const Invocation* invocation_;
  bool is_set_ = false;
};

}  // namespace fireline::cli
