#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engines/local/table.h"
#include "engines/local/text/text_format.h"

namespace fireline::text {

/// Finds how each JSON file holds its rows: in lines, in an array, or pretty-printed.
Result<std::unique_ptr<TextFormat>> OpenJsonFormat(std::vector<std::string> paths,
                                                   const TableOptions& options);

}  // namespace fireline::text
