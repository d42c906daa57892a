#include "cli/result_pipe.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <utility>

#include "core/error.h"

namespace fireline::cli {
namespace {

constexpr int kStopCheckMillis = 100;

/// A pipe that is ready promises room for only so much.
std::size_t MostBytesWithoutBlocking() {
  struct stat status{};
  return fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) ? PIPE_BUF : SSIZE_MAX;
}

}  // namespace

ResultPipe::ResultPipe(std::stop_token stop)
    : stop_(std::move(stop)), most_per_write_(MostBytesWithoutBlocking()) {
  std::signal(SIGPIPE, SIG_IGN);
}

Status ResultPipe::Write(std::string_view text) {
  while (!text.empty()) {
    pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
    if (poll(&output, 1, kStopCheckMillis) <= 0) {
      FIRELINE_TRY(CheckNotStopped(stop_));
      continue;
    }
    const ssize_t written =
        write(STDOUT_FILENO, text.data(), std::min(text.size(), most_per_write_));
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno != EINTR && errno != EAGAIN) {
      reader_left_ = errno == EPIPE;
      return UsageError("cannot write to standard output: {}", std::strerror(errno));
    }
  }
  return {};
}

}  // namespace fireline::cli
