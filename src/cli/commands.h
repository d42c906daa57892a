#pragma once

#include <memory>

#include "cli/command.h"

namespace fireline::cli {

// Each adds its command to the parser. The parser and the invocation must outlive it.

std::unique_ptr<Command> MakeCheckCommand(CLI::App& program, const Invocation& invocation);
std::unique_ptr<Command> MakeProfileCommand(CLI::App& program, const Invocation& invocation);
std::unique_ptr<Command> MakeSuggestCommand(CLI::App& program, const Invocation& invocation);
std::unique_ptr<Command> MakeConvertCommand(CLI::App& program);
std::unique_ptr<Command> MakeAgentCommand(CLI::App& program);
std::unique_ptr<Command> MakeHistoryCommand(CLI::App& program);
std::unique_ptr<Command> MakeRecordsCommand(CLI::App& program);
std::unique_ptr<Command> MakeLineageCommand(CLI::App& program);
std::unique_ptr<Command> MakeWhyCommand(CLI::App& program);
std::unique_ptr<Command> MakeServeCommand(CLI::App& program);
std::unique_ptr<Command> MakeMcpCommand(CLI::App& program);

// Those that the program also has under the name `scq`.

/// `query`, `databases`, `tables`, `describe` and `meta`.
std::unique_ptr<Command> MakeQueryCommands(CLI::App& program, const Invocation& invocation);
std::unique_ptr<Command> MakeSyncCommand(CLI::App& program, const Invocation& invocation);
std::unique_ptr<Command> MakeJobsCommand(CLI::App& program);
std::unique_ptr<Command> MakeExecCommand(CLI::App& program);
std::unique_ptr<Command> MakeClusterCommand(CLI::App& program);
std::unique_ptr<Command> MakeSkillCommand(CLI::App& program);
std::unique_ptr<Command> MakeCompletionCommand(CLI::App& program);

}  // namespace fireline::cli
