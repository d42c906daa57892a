#include "jobs/worker.h"

#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

#include "core/clock.h"
#include "disk/descriptor.h"
#include "jobs/control.h"
#include "jobs/liveness.h"

namespace fireline::jobs {
namespace {

Record SubmittedRecord(const Record& fields) {
  const std::int64_t now = MicrosNow();
  Record record = {
      {"kind", nullptr},         {"state", "submitted"},  {"submitted_at", RecordTime(now)},
      {"submitted_micros", now}, {"started_at", nullptr}, {"ended_at", nullptr},
      {"host", HostName()},      {"pid", nullptr},        {"pgid", nullptr},
      {"exit_code", nullptr}};
  record.update(fields);
  return record;
}

/// From here on only the worker changes the state, so a quick end is never overwritten.
[[noreturn]] void WorkAndExit(const Job& job, const std::function<Outcome(const Job&)>& work) {
  const Result<Record> started = job.Update([](Record& record) {
    record.update({{"state", "running"},
                   {"started_at", RecordTime(MicrosNow())},
                   {"pid", getpid()},
                   {"pgid", getpgrp()}});
  });
  if (!started || IsOver(*started)) std::_Exit(EXIT_FAILURE);
  const Outcome outcome = work(job);
  std::fflush(nullptr);
  const Result<Record> ended = job.Update([&](Record& record) {
    const char* mishap = record.contains("cancelled_at") ? "cancelled" : "failed";
    End(record, outcome.exit_code == 0 ? "succeeded" : mishap, outcome.exit_code);
    if (!outcome.error.empty()) record["error"] = outcome.error;
  });
  if (!ended) std::fputs((ended.error().message + '\n').c_str(), stderr);
  std::_Exit(outcome.exit_code);
}

Status StartWorker(const Job& job, const Record& fields, std::vector<int> kept,
                   const std::function<Outcome(const Job&)>& work) {
  const Descriptor lifeline(job.lifeline_file(), O_RDWR | O_CREAT);
  const Descriptor log(job.log_file(), O_WRONLY | O_CREAT | O_APPEND);
  const Descriptor nothing("/dev/null", O_RDONLY);
  if (!log.is_open() || flock(lifeline.number(), LOCK_EX) != 0)
    return JobError("cannot write in {}: {}", job.folder().string(), std::strerror(errno));
  FIRELINE_TRY(job.Create(SubmittedRecord(fields)));
  std::fflush(nullptr);
  const pid_t worker = fork();
  if (worker < 0) return JobError("cannot start a worker: {}", std::strerror(errno));
  if (worker > 0) return {};
  setsid();
  dup2(nothing.number(), STDIN_FILENO);
  dup2(log.number(), STDOUT_FILENO);
  dup2(log.number(), STDERR_FILENO);
  kept.push_back(lifeline.number());
  CloseAllBut(kept);
  WorkAndExit(job, work);
}

}  // namespace

Result<Job> Detach(const Registry& registry, const Record& fields,
                   std::span<const int> kept_descriptors,
                   const std::function<Outcome(const Job&)>& work) {
  Job job = FIRELINE_TRY(registry.Reserve());
  FIRELINE_TRY(StartWorker(job, fields, {std::from_range, kept_descriptors}, work));
  while (FIRELINE_TRY(Reconcile(job))["state"] == "submitted")
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return job;
}

void CloseAllBut(std::span<const int> kept) {
  std::vector<int> open;
  std::error_code unknown;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unknown))
    open.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : open) {
    if (descriptor > STDERR_FILENO && !std::ranges::contains(kept, descriptor)) close(descriptor);
  }
}

}  // namespace fireline::jobs
