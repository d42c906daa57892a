#pragma once

#include <memory>

#include "cli/command.h"

namespace fireline::cli {

std::unique_ptr<Command> MakeSyncCommand(CLI::App& program, const Invocation& invocation);

}  // namespace fireline::cli
