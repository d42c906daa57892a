#include "jobs/registry.h"

#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <random>
#include <tuple>

#include "core/clock.h"
#include "core/text.h"
#include "jobs/control.h"

namespace fireline::jobs {
namespace {

bool IsId(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_';
  });
}

/// `j-20310610-140000-9f2c`
std::string NewId() {
  std::string time = RecordTime(MicrosNow()).substr(0, 19);
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  return fmt::format("j-{}-{:04x}", ReplaceAll(time, "T", "-"), std::random_device()() & 0xFFFFU);
}

auto SubmissionOrder(const std::pair<Job, Record>& entry) {
  const auto& [job, record] = entry;
  return std::tuple(TimeIn(record, "submitted_at"), NumberIn(MemberOf(record, "submitted_micros")),
                    job.id());
}

}  // namespace

Result<Job> Registry::Reserve() const {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  while (!error) {
    const std::filesystem::path folder = folder_ / NewId();
    if (mkdir(folder.c_str(), S_IRWXU) == 0) return Job(folder);
    if (errno != EEXIST) error.assign(errno, std::generic_category());
  }
  return JobError("cannot make a job in {}: {}", folder_.string(), error.message());
}

Result<Job> Registry::Find(std::string_view id) const {
  Job job(folder_ / id);
  if (std::error_code absent; IsId(id) && exists(job.record_file(), absent)) return job;
  return JobError("there is no job {} in {}", Quoted(id), folder_.string());
}

Result<Registry::Listing> Registry::List() const {
  Listing listing;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
    const Result<Job> job = Find(entry.path().filename().string());
    if (!job) continue;
    if (Result<Record> record = Reconcile(*job)) {
      listing.jobs.emplace_back(*job, *std::move(record));
    } else {
      listing.faults.push_back(record.error().message);
    }
  }
  if (error && error != std::errc::no_such_file_or_directory)
    return JobError("cannot read {}: {}", folder_.string(), error.message());
  std::ranges::sort(listing.jobs, std::greater(), SubmissionOrder);
  return listing;
}

Result<std::vector<std::string>> Registry::Prune(std::int64_t before) const {
  std::vector<std::string> removed;
  const Listing listing = FIRELINE_TRY(List());
  for (const auto& [job, record] : listing.jobs) {
    std::optional<std::int64_t> ended = TimeIn(record, "ended_at");
    if (!ended) ended = TimeIn(record, "submitted_at");
    if (!IsOver(record) || !ended || *ended > before) continue;
    std::error_code error;
    remove_all(job.folder(), error);
    if (error) return JobError("cannot remove {}: {}", job.folder().string(), error.message());
    removed.push_back(job.id());
  }
  return removed;
}

}  // namespace fireline::jobs
