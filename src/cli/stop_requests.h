#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <thread>

#include "fireline/error.h"

namespace fireline::cli {

/// Turns Ctrl-C, SIGTERM, SIGHUP and a time limit into a request to stop, so that the work can
/// cancel its query on the server first. A second signal, or work that will not stop, ends the
/// process. Make it before any other thread starts. Once it is gone, signals act as they did
/// before.
class StopRequests {
 public:
  /// `timeout` is in microseconds.
  explicit StopRequests(std::optional<std::int64_t> timeout);
  ~StopRequests();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

  /// Says why, if the error is that the work was stopped. After a signal it does not return: the
  /// process dies of that signal, as a shell expects.
  [[nodiscard]] Error Explain(Error error) const;

 private:
  void Watch();

  std::optional<std::int64_t> timeout_;
  std::stop_source source_;
  std::atomic<int> signal_ = 0;
  std::atomic<bool> finished_ = false;
  sigset_t blocked_before_{};
  std::thread watcher_;
};

}  // namespace fireline::cli
