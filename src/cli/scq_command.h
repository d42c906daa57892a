#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "report/rows/row_writer.h"

namespace fireline::cli {

// What the commands that come from scq have in common.

inline constexpr const char* kDefaultRemote = "sc://localhost:15002";

std::string RemoteOf(const std::string& flag);
Result<std::optional<std::int64_t>> RowCap(const std::string& flag);

void AddRowFormatFlag(CLI::App& command, std::string& format);

/// scq's `--remote` may stand before any command, even one that does not use it.
void AcceptRemote(CLI::App& command);

/// With the program's name for each `@` that opens a line.
std::string ExamplesFor(const CLI::App& program, std::string_view examples);

/// A command that prints JSON, and fails in it.
class JsonCommand : public Subcommand {
 public:
  JsonCommand(CLI::App& program, const char* name, const char* summary, std::string_view examples);

  [[nodiscard]] bool FailsInJson() const override { return true; }
};

}  // namespace fireline::cli
