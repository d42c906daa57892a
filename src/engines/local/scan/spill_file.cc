#include "engines/local/scan/spill_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <system_error>

#include <fmt/format.h>

#include "core/environment.h"

namespace fireline {
namespace {

/// The machine's, or its container's.
std::int64_t UsableMemory() {
  std::int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::int64_t limit = 0; std::ifstream(file) >> limit) memory = std::min(memory, limit);
  }
  return memory;
}

class SpillFile final : public Overflow {
 public:
  explicit SpillFile(std::size_t room) : room_(room) {}
  ~SpillFile() override {
    if (file_ >= 0) close(file_);
  }

  [[nodiscard]] std::size_t room() const override { return room_; }

  bool Claim(std::size_t bytes) override {
    if (held_.fetch_add(bytes) + bytes <= room_) return true;
    held_ -= bytes;
    return false;
  }

  void Release(std::size_t bytes) override { held_ -= bytes; }

  std::int64_t Write(std::span<const std::byte> bytes) override {
    const std::int64_t place = Extend(std::ssize(bytes));
    Transfer(pwrite, bytes, place);
    return place;
  }

  void Read(std::int64_t place, std::span<std::byte> bytes) const override {
    Transfer(pread, bytes, place);
  }

 private:
  std::int64_t Extend(std::int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (file_ < 0) {
      // Not O_TMPFILE, which some file systems lack.
      std::string name = folder_ + "/fireline-spill-XXXXXX";
      file_ = mkostemp(name.data(), O_CLOEXEC);
      if (file_ < 0 || unlink(name.c_str()) != 0) Fail(errno);
    }
    return std::exchange(size_, size_ + bytes);
  }

  void Transfer(auto call, auto bytes, std::int64_t place) const {
    while (!bytes.empty()) {
      const ssize_t done = call(file_, bytes.data(), bytes.size(), place);
      if (done < 0 && errno == EINTR) continue;
      if (done <= 0) Fail(done < 0 ? errno : EIO);
      bytes = bytes.subspan(done);
      place += done;
    }
  }

  [[noreturn]] void Fail(int cause) const {
    throw Failure(
        fmt::format("cannot spill to {}: {}; set TMPDIR to another folder, or raise --memory",
                    folder_, std::generic_category().message(cause)));
  }

  const std::size_t room_;
  const std::string folder_ =
      FromEnvironment("TMPDIR").empty() ? "/tmp" : FromEnvironment("TMPDIR");
  std::atomic<std::size_t> held_ = 0;
  std::mutex mutex_;
  int file_ = -1;
  std::int64_t size_ = 0;
};

}  // namespace

std::shared_ptr<Overflow> MakeSpillFile(std::optional<std::int64_t> memory) {
  // The rest is for the pages that are being read, and for counting.
  return std::make_shared<SpillFile>((memory ? *memory : UsableMemory() / 2) / 4 * 3);
}

}  // namespace fireline
