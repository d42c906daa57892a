#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engines/local/table.h"
#include "engines/local/text/text_format.h"

namespace fireline::text {

/// Finds the dialect and the header of each CSV or TSV file.
Result<std::unique_ptr<TextFormat>> OpenDelimitedFormat(std::vector<std::string> paths,
                                                        const TableOptions& options);

}  // namespace fireline::text
