#pragma once

#include <span>
#include <string>
#include <vector>

#include "engines/local/table.h"
#include "engines/local/text/csv/layout.h"
#include "fireline/error.h"
#include "fireline/read_options.h"

namespace fireline::text {

/// Samples each file for its layout. The later files are expected to be like the first.
Result<std::vector<Layout>> FindFileLayouts(std::span<const std::string> paths,
                                            const ReadOptions& read, const TableOptions& options);

}  // namespace fireline::text
