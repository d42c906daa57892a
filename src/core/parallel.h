#pragma once

#include <cstddef>
#include <functional>

namespace fireline {

/// Calls `task` for each index below `count`, on up to `threads` threads, the caller's included.
/// If a task throws, the first exception is thrown again here once all threads have stopped.
void ParallelFor(std::size_t count, int threads, const std::function<void(std::size_t)>& task);

}  // namespace fireline
