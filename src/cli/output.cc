#include "cli/output.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/error.h"
#include "core/text.h"
#include "disk/locked_file.h"

namespace fireline::cli {
namespace {

namespace fs = std::filesystem;

std::unexpected<Error> CannotWrite(const std::string& path, int error_number) {
  return UsageError("cannot write {}: {}", path, std::strerror(error_number));
}

bool IsDescriptor(std::string_view path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

}  // namespace

Status CheckWritable(const std::string& path) {
  std::error_code absent;
  if (fs::is_directory(path, absent)) return CannotWrite(path, EISDIR);
  const fs::path needed =
      fs::exists(path, absent) ? fs::path(path) : fs::path(path).parent_path() / ".";
  if (access(needed.c_str(), W_OK) != 0) return CannotWrite(path, errno);
  return {};
}

Status WriteFile(const std::string& path, std::string_view content) {
  std::error_code absent;
  // `/dev/stdout` may lead to a log, which must keep what it has.
  if (IsDescriptor(path) || fs::is_other(path, absent)) {
    std::ofstream stream(path, std::ios::app);
    stream.write(content.data(), std::ssize(content));
    stream.close();
    return stream ? Status{} : CannotWrite(path, errno);
  }
  const std::error_code error = ReplaceFile(path, content);
  return error ? CannotWrite(path, error.value()) : Status{};
}

Status WriteStandardOutput(std::string_view content) {
  const bool written = std::fwrite(content.data(), 1, content.size(), stdout) == content.size();
  if (std::fflush(stdout) != 0 || !written) return CannotWrite("to standard output", errno);
  return {};
}

void Note(const std::string& line) {
  std::fputs(("fireline: " + Printable(line) + '\n').c_str(), stderr);
}

}  // namespace fireline::cli
