#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engines/local/files/listing.h"

namespace fireline {

// Every file that a source names, of whatever format, sorted by path. There is at least one.

/// Throws `std::filesystem::filesystem_error`.
Result<std::vector<SourceFile>> FindFiles(const std::string& source);
Result<std::vector<SourceFile>> FindObjects(const std::string& url);

/// Whether a file or folder of this name is left out below a source. As in Spark, `_day=1` is a
/// partition and is not.
bool IsHidden(const std::string& name);
/// A table's log says which of its files are live, so its folder is no list of its rows.
std::unexpected<Error> TableFormatError(const std::string& folder, std::string_view format);

}  // namespace fireline
