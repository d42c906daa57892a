#pragma once

#include "mcp/tool_process.h"

namespace fireline::mcp {

/// Speaks the Model Context Protocol on standard input and output, until the input ends and every
/// call is answered.
Status Serve(const Settings& settings, const Program& program, std::string_view version);

}  // namespace fireline::mcp
