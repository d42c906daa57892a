#include "cli/stop_requests.h"

#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include <fmt/format.h>

#include "core/calendar.h"
#include "core/duration.h"

namespace fireline::cli {
namespace {

/// Wakes the watcher when the work is over.
constexpr int kWakeSignal = SIGURG;
constexpr std::int64_t kGrace = 15 * kMicrosPerSecond;

sigset_t WatchedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, kWakeSignal}) sigaddset(&signals, number);
  // Under nohup a hang-up must stay ignored.
  struct sigaction on_hangup{};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  return signals;
}

/// The signal's number, or 0 if the time ran out.
int WaitForSignal(std::optional<std::int64_t> micros) {
  const sigset_t signals = WatchedSignals();
  const timespec limit{micros.value_or(0) / kMicrosPerSecond,
                       micros.value_or(0) % kMicrosPerSecond * 1000};
  while (true) {
    const int number = sigtimedwait(&signals, nullptr, micros ? &limit : nullptr);
    if (number > 0) return number;
    if (errno != EINTR) return 0;
  }
}

[[noreturn]] void DieOf(int number) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  std::signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  std::_Exit(128 + number);
}

}  // namespace

StopRequests::StopRequests(std::optional<std::int64_t> timeout) : timeout_(timeout) {
  const sigset_t signals = WatchedSignals();
  pthread_sigmask(SIG_BLOCK, &signals, &blocked_before_);
  watcher_ = std::thread([this] { Watch(); });
}

StopRequests::~StopRequests() {
  finished_ = true;
  pthread_kill(watcher_.native_handle(), kWakeSignal);
  watcher_.join();
  pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
}

void StopRequests::Watch() {
  const auto wait = [this](std::optional<std::int64_t> micros) {
    int number = kWakeSignal;
    while (number == kWakeSignal && !finished_) number = WaitForSignal(micros);
    return number;
  };
  const int first = wait(timeout_);
  if (finished_) return;
  signal_ = first;
  source_.request_stop();
  const int second = wait(kGrace);
  if (finished_) return;
  if (first != 0 || second != 0) DieOf(second != 0 ? second : first);
  std::fputs("fireline: the work did not stop when its time was up\n", stderr);
  std::_Exit(1);
}

Error StopRequests::Explain(Error error) const {
  if (error.kind != ErrorKind::kStopped) return error;
  if (signal_ != 0) DieOf(signal_);
  return {ErrorKind::kStopped,
          fmt::format("timed out after {}", FormatDuration(timeout_.value_or(0))), true};
}

}  // namespace fireline::cli
