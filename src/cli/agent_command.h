#pragma once

#include <memory>

#include "cli/command.h"

namespace fireline::cli {

/// `fireline agent`: its flags, and what it does with them.
std::unique_ptr<Command> MakeAgentCommand(CLI::App& program);

}  // namespace fireline::cli
