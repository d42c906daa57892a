#pragma once

#include <arrow/filesystem/s3fs.h>

#include "fireline/error.h"

namespace fireline {

/// Starts the SDK, and gives its settings with the environment's credentials and certificates.
Result<arrow::fs::S3Options> DefaultS3Options();

}  // namespace fireline
