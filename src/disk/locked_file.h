#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <system_error>

#include "fireline/error.h"

namespace fireline {

/// What a path leads to, which need not exist. To replace that keeps a symbolic link, and gives all
/// its names one lock.
std::filesystem::path Resolved(const std::filesystem::path& path);

/// Makes a new file, with the group and mode of `like` if that exists, and waits until it is on
/// disk. Leaves `errno` set if it fails.
bool WriteDurably(const std::filesystem::path& path, std::string_view content,
                  const std::filesystem::path& like);

/// Writes beside what the path leads to, and renames, so that a reader sees the old file or the
/// new.
std::error_code ReplaceFile(const std::filesystem::path& path, std::string_view content);

/// A file that is not there is empty.
Result<std::string> ReadIfAny(const std::filesystem::path& path);

/// Fails if `UpdateFile` could not write there, so that a long run is not wasted.
Status CheckReplaceable(const std::filesystem::path& path);

/// Replaces a file by a function of its content, one process at a time. Readers need no lock: they
/// see the old file or the new, whenever the writer dies.
Status UpdateFile(const std::filesystem::path& path,
                  const std::function<Result<std::string>(std::string_view)>& update,
                  const std::stop_token& stop);

}  // namespace fireline
