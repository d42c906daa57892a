#include "jobs/control.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "core/calendar.h"
#include "core/clock.h"
#include "jobs/liveness.h"

namespace fireline::jobs {
namespace {

constexpr std::int64_t kScqGrace = 2 * kMicrosPerSecond;
/// Ours has a server to interrupt, and a sync counts what it left behind.
constexpr std::int64_t kOwnGrace = 15 * kMicrosPerSecond;

void EndWithoutWorker(Record& record) {
  if (record.contains("cancelled_at")) {
    End(record, "cancelled", std::nullopt);
    return;
  }
  End(record, "failed", -1);
  record["error"] = "the worker was killed, or its machine went down";
}

Status SignalWorker(const Job& job, const Record& record, int signal) {
  const std::optional<pid_t> pid = WorkerOf(record);
  if (!pid || !IsAlive(job, record)) return {};
  if (kill(getpgid(*pid) == *pid ? -*pid : *pid, signal) == 0 || errno == ESRCH) return {};
  return JobError("cannot stop process {} of {}: {}", *pid, job.id(), std::strerror(errno));
}

}  // namespace

Result<Record> Reconcile(const Job& job) {
  Record record = FIRELINE_TRY(job.Read());
  if (IsOver(record) || IsAlive(job, record)) return record;
  // The worker may have ended well since the read, and then the update changes nothing.
  if (Result<Record> saved = job.Update(EndWithoutWorker)) return saved;
  EndWithoutWorker(record);  // A registry that we may only read.
  return record;
}

Result<Record> Await(const Job& job, std::optional<std::int64_t> patience) {
  using std::chrono::milliseconds;
  const auto start = std::chrono::steady_clock::now();
  for (milliseconds pause(5);; pause = std::min(2 * pause, milliseconds(200))) {
    Record record = FIRELINE_TRY(Reconcile(job));
    const auto waited = std::chrono::steady_clock::now() - start;
    if (IsOver(record) || (patience && waited >= std::chrono::microseconds(*patience)))
      return record;
    std::this_thread::sleep_for(pause);
  }
}

Result<Record> Cancel(const Job& job) {
  if (const auto host = TextIn(FIRELINE_TRY(job.Read()), "host"); host && host != HostName()) {
    return JobError("{} runs on {}, and can be cancelled only there", job.id(), *host);
  }
  Record record = FIRELINE_TRY(job.Update([](Record& stored) {
    stored["cancelled_at"] = RecordTime(MicrosNow());
    if (!WorkerOf(stored)) EndWithoutWorker(stored);
  }));
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (IsOver(record)) return record;
    FIRELINE_TRY(SignalWorker(job, record, signal));
    record = FIRELINE_TRY(Await(job, record.contains("version") ? kOwnGrace : kScqGrace));
  }
  if (IsOver(record)) return record;
  return JobError("the worker of {} was killed, but has not ended yet", job.id());
}

}  // namespace fireline::jobs
