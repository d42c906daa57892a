#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engines/local/table.h"

namespace fireline {

Result<std::unique_ptr<Table>> OpenParquetTable(std::vector<std::string> paths,
                                                const TableOptions& options);

/// Opens Arrow IPC files, in the file format (Feather 2) or the stream format.
Result<std::unique_ptr<Table>> OpenArrowTable(std::vector<std::string> paths,
                                              const TableOptions& options);

}  // namespace fireline
