#pragma once

#include "cli/command.h"

namespace fireline::cli {

/// Parses and runs one command, reports a fatal error, and gives the exit code.
int RunProgram(const Invocation& invocation);

}  // namespace fireline::cli
