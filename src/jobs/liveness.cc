#include "jobs/liveness.h"

#include <sys/file.h>

#include <array>
#include <cerrno>
#include <climits>
#include <ctime>
#include <fstream>
#include <sstream>

#include "core/calendar.h"
#include "core/clock.h"
#include "disk/descriptor.h"

namespace fireline::jobs {
namespace {

/// For times that were rounded to the second, and a clock that was since corrected.
constexpr std::int64_t kClockSlack = 5 * kMicrosPerSecond;

/// Nothing for a process that is gone, or a zombie.
std::optional<std::int64_t> StartOfProcess(pid_t pid) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), line, '\0');
  // The name, in brackets, may hold anything. After it come the state and, 19 fields on, the start.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  char state = 'Z';
  std::string skipped;
  std::int64_t ticks = 0;
  fields >> state;
  for (int i = 0; i < 18; ++i) fields >> skipped;
  if (!(fields >> ticks) || state == 'Z') return std::nullopt;
  timespec uptime{};
  clock_gettime(CLOCK_BOOTTIME, &uptime);
  return MicrosNow() + ((ticks / sysconf(_SC_CLK_TCK) - uptime.tv_sec) * kMicrosPerSecond);
}

}  // namespace

std::string HostName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::optional<pid_t> WorkerOf(const Record& record) {
  const Record& pid = MemberOf(record, "pid");
  if (!pid.is_number_integer() || pid <= 1 || pid > INT_MAX) return std::nullopt;
  return pid.get<pid_t>();
}

bool IsAlive(const Job& job, const Record& record) {
  if (const Descriptor lifeline(job.lifeline_file(), O_RDONLY); lifeline.is_open())
    return flock(lifeline.number(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  // scq records the process a moment after the job.
  const std::optional<pid_t> pid = WorkerOf(record);
  if (!pid) return record["state"] == "submitted";
  const std::optional<std::int64_t> born = StartOfProcess(*pid);
  return born && *born <= TimeIn(record, "started_at").value_or(*born) + kClockSlack;
}

}  // namespace fireline::jobs
