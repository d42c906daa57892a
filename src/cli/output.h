#pragma once

#include <string>
#include <string_view>

#include "fireline/error.h"

namespace fireline::cli {

/// Fails if a file could not be made at the path, so that a long run is not wasted.
Status CheckWritable(const std::string& path);

/// Replaces a file whole or not at all, and keeps its mode. A device or a pipe is written to as it
/// is.
Status WriteFile(const std::string& path, std::string_view content);

Status WriteStandardOutput(std::string_view content);

/// One line on standard error, after the program's name.
void Note(const std::string& line);

}  // namespace fireline::cli
