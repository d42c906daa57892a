#pragma once

#include <memory>
#include <stop_token>

#include "fireline/error.h"

struct ArrowArrayStream;  // Arrow's C stream interface.

namespace fireline {

/// A table in memory. Opaque and immutable; any number of checks may share it.
struct ArrowData;

/// Reads a stream to its end and releases it. Its buffers are kept, not copied, since a check may
/// read a column twice.
Result<std::shared_ptr<const ArrowData>> TakeArrowStream(ArrowArrayStream& stream,
                                                         const std::stop_token& stop = {});

}  // namespace fireline
