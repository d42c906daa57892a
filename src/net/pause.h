#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "net/http_client.h"

namespace fireline {

/// Waits before another try, unless it is stopped.
inline Status Pause(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  if (stop.stop_requested()) return Stopped();
  return {};
}

}  // namespace fireline
