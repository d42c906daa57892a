#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engines/local/table.h"
#include "fireline/arrow_data.h"

namespace fireline {

Result<std::unique_ptr<Table>> OpenParquetTable(std::vector<std::string> paths,
                                                const TableOptions& options);

/// Opens Arrow IPC files, in the file format (Feather 2) or the stream format.
Result<std::unique_ptr<Table>> OpenArrowTable(std::vector<std::string> paths,
                                              const TableOptions& options);

/// The data must outlive the table.
Result<std::unique_ptr<Table>> OpenMemoryTable(const ArrowData& data, const std::string& name,
                                               const TableOptions& options);

}  // namespace fireline
