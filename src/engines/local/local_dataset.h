#pragma once

#include <memory>
#include <string>

#include "engines/dataset.h"
#include "engines/local/local_source.h"

namespace fireline {

/// The local engine: a file, a folder or a glob, measured in this process.
Result<std::unique_ptr<Dataset>> OpenLocalDataset(const std::string& source, LocalOptions options);

}  // namespace fireline
