#include "disk/locked_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <thread>

#include "core/error.h"
#include "core/uuid.h"
#include "disk/descriptor.h"

namespace fireline {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kLargestFile = std::int64_t{1} << 30;
constexpr int kMostLinks = 40;

std::unexpected<Error> Cannot(std::string_view verb, const fs::path& path) {
  return SourceError("cannot {} {}: {}", verb, path.string(), std::strerror(errno));
}

/// Hadoop passes over names that start with a dot.
fs::path SideFile(const fs::path& path, std::string_view ending) {
  return path.parent_path() / fmt::format(".{}.{}", path.filename().string(), ending);
}

Status Lock(const Descriptor& lock, const fs::path& path, const std::stop_token& stop) {
  if (!lock.is_open()) return Cannot("lock", path);
  fchmod(lock.number(), kReadWriteForAll);  // Whoever may save here must be able to lock.
  while (flock(lock.number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return Cannot("lock", path);
    if (stop.stop_requested())
      return Fail(ErrorKind::kStopped, "stopped while waiting to save to {}", path.string());
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return {};
}

/// Hadoop refuses a file that its checksums do not match, and reads one that has none.
bool RemoveChecksums(const fs::path& path) {
  return unlink(SideFile(path, "crc").c_str()) == 0 || errno == ENOENT;
}

}  // namespace

fs::path Resolved(const fs::path& path) {
  std::error_code error;
  fs::path whole = fs::absolute(path, error);
  // weakly_canonical does not follow a link whose target is yet to be made.
  for (int links = 0; links < kMostLinks && fs::is_symlink(whole, error); ++links)
    whole = whole.parent_path() / fs::read_symlink(whole, error);
  const fs::path resolved = fs::weakly_canonical(whole, error);
  return error ? whole : resolved;
}

bool WriteDurably(const fs::path& path, std::string_view content, const fs::path& like) {
  const Descriptor file(path, O_WRONLY | O_CREAT | O_EXCL);
  if (!file.is_open()) return false;
  if (struct stat old{}; stat(like.c_str(), &old) == 0) {
    std::ignore = fchown(file.number(), -1, old.st_gid);
    fchmod(file.number(), old.st_mode);
  }
  while (!content.empty()) {
    const ssize_t written = write(file.number(), content.data(), content.size());
    if (written < 0) return false;
    content.remove_prefix(written);
  }
  return fsync(file.number()) == 0;
}

std::error_code ReplaceFile(const fs::path& path, std::string_view content) {
  const fs::path file = Resolved(path);
  const fs::path partial = file.parent_path() / fmt::format(".{}.partial", NewUuid());
  if (WriteDurably(partial, content, file) && rename(partial.c_str(), file.c_str()) == 0) return {};
  const std::error_code cause(errno, std::generic_category());
  unlink(partial.c_str());
  return cause;
}

Result<std::string> ReadIfAny(const fs::path& path) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  if (!file.is_open() && errno == ENOENT) return "";
  struct stat facts{};
  if (!file.is_open() || fstat(file.number(), &facts) != 0) return Cannot("read", path);
  if (!S_ISREG(facts.st_mode)) return SourceError("the repository {} is not a file", path.string());
  if (facts.st_size > kLargestFile)
    return SourceError("the repository {} is larger than 1 GiB", path.string());
  std::string content(facts.st_size, '\0');
  for (std::size_t done = 0; done < content.size();) {
    const ssize_t got = read(file.number(), &content[done], content.size() - done);
    if (got < 0) return Cannot("read", path);
    if (got == 0) content.resize(done);
    done += got;
  }
  return content;
}

Status CheckReplaceable(const fs::path& path) {
  const fs::path file = Resolved(path);
  if (access(file.c_str(), W_OK) != 0 && errno != ENOENT) return Cannot("write", path);
  for (fs::path folder = file.parent_path(); access(folder.c_str(), W_OK) != 0;
       folder = folder.parent_path()) {
    if (errno != ENOENT || !folder.has_relative_path()) return Cannot("write", path);
  }
  return {};
}

Status UpdateFile(const fs::path& path,
                  const std::function<Result<std::string>(std::string_view)>& update,
                  const std::stop_token& stop) {
  const fs::path file = Resolved(path);
  std::error_code reported_by_lock;
  fs::create_directories(file.parent_path(), reported_by_lock);
  const Descriptor lock(SideFile(file, "lock"), O_RDWR | O_CREAT | O_NOFOLLOW);
  FIRELINE_TRY(Lock(lock, path, stop));
  const std::string content = FIRELINE_TRY(update(FIRELINE_TRY(ReadIfAny(path))));

  const fs::path partial = SideFile(file, "partial");
  unlink(partial.c_str());  // Left by a writer that was killed.
  if (!WriteDurably(partial, content, file) || !RemoveChecksums(file) || !RemoveChecksums(path) ||
      rename(partial.c_str(), file.c_str()) != 0) {
    const std::unexpected<Error> failure = Cannot("write", path);
    unlink(partial.c_str());
    return failure;
  }
  fsync(Descriptor(file.parent_path(), O_RDONLY | O_DIRECTORY).number());
  return {};
}

}  // namespace fireline
