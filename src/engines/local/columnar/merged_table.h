#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engines/local/columnar/columnar_file.h"

namespace fireline {

using FileOpener = std::function<Result<std::unique_ptr<ColumnarFile>>(const std::string& path)>;

/// Opens the files in parallel and presents them as one table, with a chunk for each segment.
/// A file whose fields are remembered is opened only when a scan comes to it, so the table
/// keeps a copy of `open`.
/// Whatever a file reports or throws becomes one line that names it and its `format`.
Result<std::unique_ptr<Table>> OpenMergedTable(std::vector<std::string> paths,
                                               std::string_view format, const TableOptions& options,
                                               const FileOpener& open);

}  // namespace fireline
