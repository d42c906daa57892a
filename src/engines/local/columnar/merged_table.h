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
/// Whatever a file reports or throws becomes one line that names it and its `format`.
Result<std::unique_ptr<Table>> OpenMergedTable(std::vector<std::string> paths,
                                               std::string_view format, int threads,
                                               const FileOpener& open);

}  // namespace fireline
