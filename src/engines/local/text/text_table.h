#pragma once

#include <cstddef>
#include <memory>

#include "engines/local/table.h"
#include "engines/local/text/text_format.h"

namespace fireline::text {

/// Large enough to hide the cost of a chunk, and small enough to be parsed from the cache.
inline constexpr std::size_t kTextBlockBytes = std::size_t{1} << 20;

/// A table over text files of any format. Its schema is guessed from a sample, and revised by
/// each scan from every cell of the columns that the scan asked for.
Result<std::unique_ptr<Table>> OpenTextTable(std::unique_ptr<TextFormat> format,
                                             const TableOptions& options,
                                             std::size_t block_bytes = kTextBlockBytes);

}  // namespace fireline::text
