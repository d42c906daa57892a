#include "jobs/log.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string>

#include "disk/descriptor.h"

namespace fireline::jobs {
namespace {

constexpr off_t kLogBlock = 1 << 16;

Result<std::string> ReadLogPart(const Descriptor& log, off_t from, off_t to) {
  std::string part(to - from, '\0');
  if (pread(log.number(), part.data(), part.size(), from) == to - from) return part;
  return JobError("cannot read the log: {}", std::strerror(errno));
}

Result<off_t> StartOfLastLines(const Descriptor& log, off_t size, std::int64_t lines) {
  if (lines == 0) return size;
  // The last byte ends a line or is within one, so it starts none.
  for (off_t to = size - 1; to > 0; to -= kLogBlock) {
    const off_t from = std::max<off_t>(0, to - kLogBlock);
    const std::string part = FIRELINE_TRY(ReadLogPart(log, from, to));
    for (off_t at = to; at > from; --at) {
      if (part[at - 1 - from] == '\n' && --lines == 0) return at;
    }
  }
  return 0;
}

}  // namespace

Status CopyLog(const Job& job, std::optional<std::int64_t> last_lines,
               const std::function<Status(std::string_view)>& write) {
  const Descriptor log(job.log_file(), O_RDONLY);
  if (!log.is_open() && errno == ENOENT) return {};
  if (!log.is_open())
    return JobError("cannot read {}: {}", job.log_file().string(), std::strerror(errno));
  const off_t size = lseek(log.number(), 0, SEEK_END);
  off_t from = last_lines ? FIRELINE_TRY(StartOfLastLines(log, size, *last_lines)) : 0;
  for (; from < size; from += kLogBlock)
    FIRELINE_TRY(write(FIRELINE_TRY(ReadLogPart(log, from, std::min(size, from + kLogBlock)))));
  return {};
}

}  // namespace fireline::jobs
