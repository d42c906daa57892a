#pragma once

#include <memory>

#include "cli/command.h"

namespace fireline::cli {

std::unique_ptr<Command> MakeLineageCommand(CLI::App& program);
std::unique_ptr<Command> MakeWhyCommand(CLI::App& program);

}  // namespace fireline::cli
