#pragma once

#include <memory>

#include "cli/command.h"

namespace fireline::cli {

std::unique_ptr<Command> MakeExecCommand(CLI::App& program);
std::unique_ptr<Command> MakeClusterCommand(CLI::App& program);

}  // namespace fireline::cli
