#pragma once

#include <span>

#include "engines/local/local_source.h"

namespace fireline {

/// Gives examples to the settled key counts that want them and have a repeated key.
///
/// Key counts hold no values, so this reads the key columns again, up to the last example.
Status FindRepeatedKeys(LocalSource& source, std::span<const ScanTask> tasks, Answers& answers);

}  // namespace fireline
