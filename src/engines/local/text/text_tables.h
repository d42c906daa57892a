#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engines/local/table.h"

namespace fireline {

/// Opens CSV or TSV files, which may be compressed. `options.read.format` is `csv` or `tsv`.
Result<std::unique_ptr<Table>> OpenDelimitedTable(std::vector<std::string> paths,
                                                  const TableOptions& options);

/// Opens JSON Lines files, which may be compressed.
Result<std::unique_ptr<Table>> OpenJsonLinesTable(std::vector<std::string> paths,
                                                  const TableOptions& options);

}  // namespace fireline
