#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/error.h"

namespace fireline {

/// Waits before another try, unless it is stopped.
inline Status Pause(std::chrono::microseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return CheckNotStopped(stop);
}

}  // namespace fireline
