#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace fireline {

inline constexpr mode_t kReadWriteForAll = 0666;

/// An open file or folder. If it could not be opened, `errno` says why.
class Descriptor {
 public:
  Descriptor(const std::filesystem::path& path, int flags)
      : number_(open(path.c_str(), flags | O_CLOEXEC, kReadWriteForAll)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

}  // namespace fireline
