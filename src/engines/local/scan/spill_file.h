#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "metrics/states/overflow.h"

namespace fireline {

/// An overflow for a process that should keep within `memory` bytes, by default half of what it may
/// have. Its file is made when first needed, in the temporary folder, and never has a name, so it
/// is gone however the process ends.
std::shared_ptr<Overflow> MakeSpillFile(std::optional<std::int64_t> memory);

}  // namespace fireline
