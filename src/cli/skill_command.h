#pragma once

#include <memory>

#include "cli/command.h"

namespace fireline::cli {

std::unique_ptr<Command> MakeSkillCommand(CLI::App& program);

}  // namespace fireline::cli
