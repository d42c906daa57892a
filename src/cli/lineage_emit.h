#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/exit.h"
#include "lineage/settings.h"
#include "publish/emit/emitter.h"

namespace fireline::cli {

struct EmitOptions {
  std::vector<std::string> paths;  ///< `-` is standard input.
  lineage::Settings settings;
  std::optional<publish::Format> format;
  std::string store;
  bool for_listener = false;  ///< Whether this is the child process of a Spark job.
};

Result<ExitCode> EmitLineage(const EmitOptions& options);
/// Sends all that the outbox keeps.
Result<ExitCode> ResendLineage(const EmitOptions& options);

}  // namespace fireline::cli
