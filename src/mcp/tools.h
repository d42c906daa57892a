#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "fireline/error.h"

namespace fireline::mcp {

/// What whoever started the server has allowed. A client can change none of it.
struct Settings {
  std::string server;                         ///< A Spark or Trino URL; none if empty.
  std::vector<std::string> connection_flags;  ///< For every command that reaches it.
  std::string store;
  std::optional<std::int64_t> max_rows;
};

/// A call of a tool, as a command of the program.
struct ToolCommand {
  std::vector<std::string> args;
  std::optional<std::string> suite;  ///< The text of the file `kSuiteFile`.
};

inline constexpr int kSuiteDescriptor = 3;
inline constexpr std::string_view kSuiteFile = "/dev/fd/3";

/// The answer to `tools/list`.
Json DescribeTools();
bool IsTool(std::string_view name);

/// Needs the name of a tool. Whatever the arguments hold stays a value, and never becomes a flag.
Result<ToolCommand> CommandOfCall(std::string_view name, const Json& arguments,
                                  const Settings& settings);

}  // namespace fireline::mcp
