#include "engines/local/rows/staged_folder.h"

#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/uuid.h"
#include "disk/locked_file.h"
#include "engines/local/files/finding.h"

namespace fireline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUnfinished = ".partial";

fs::path ResolvedPlace(const fs::path& path) {
  const fs::path resolved = Resolved(path);
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

std::unexpected<Error> CannotWriteFolder(const std::string& name, int cause = errno) {
  return UsageError("cannot write {}: {}", name, std::strerror(cause));
}

std::unexpected<Error> FolderIsTaken(const std::string& name) {
  return UsageError("{} already holds data; --overwrite replaces it", name);
}

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::error_code unreadable;
  return {fs::directory_iterator(folder, unreadable), fs::directory_iterator()};
}

bool Synced(const fs::path& path, int flags = O_RDONLY) {
  const Descriptor file(path, flags);
  return file.is_open() && fsync(file.number()) == 0;
}

/// A stage whose lock is free has lost its writer.
void RemoveAbandoned(const fs::path& parent, const std::string& prefix) {
  for (const fs::path& entry : EntriesOf(parent)) {
    const std::string name = entry.filename();
    if (!name.starts_with(prefix) || name.size() != prefix.size() + NewUuid().size()) continue;
    const Descriptor stage(entry, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    std::error_code left_for_later;
    if (stage.is_open() && flock(stage.number(), LOCK_EX | LOCK_NB) == 0)
      fs::remove_all(entry, left_for_later);
  }
}

}  // namespace

bool IsWithin(const fs::path& inner, const fs::path& outer) {
  const fs::path folder = ResolvedPlace(outer);
  return std::ranges::mismatch(folder, ResolvedPlace(inner)).in1 == folder.end();
}

Status CheckOutsideSource(const std::string& folder, const std::string& source) {
  if (source.empty()) return {};
  const std::string pattern = ResolvedPlace(source);
  const int flags = pattern.contains("**") ? 0 : FNM_PATHNAME;
  for (fs::path read = ResolvedPlace(folder) / "part-000000.parquet"; read.has_relative_path();
       read = read.parent_path()) {
    const bool is_hidden = IsHidden(read.filename());
    if (read == pattern || (!is_hidden && fnmatch(pattern.c_str(), read.c_str(), flags) == 0)) {
      return UsageError(
          "{} lies within the source, so the next run would read it; put it elsewhere, or start "
          "its name with _ and leave out =",
          folder);
    }
    if (is_hidden) break;
  }
  return {};
}

Status StagedFolder::CheckPlace(const std::string& folder, bool overwrite) {
  if (folder.contains("://"))
    return UsageError("the local engine writes to local folders, and {} is a URL", folder);
  const fs::path place = ResolvedPlace(folder);
  if (struct stat own{}; stat(place.c_str(), &own) == 0) {
    if (!S_ISDIR(own.st_mode)) return UsageError("{} is a file, and a folder is needed", folder);
    if (!overwrite && !EntriesOf(place).empty()) return FolderIsTaken(folder);
    if (IsWithin(".", place))
      return UsageError("{} holds the working folder, so it cannot be replaced", folder);
    if (struct stat above{};
        stat(place.parent_path().c_str(), &above) == 0 && above.st_dev != own.st_dev)
      return UsageError("{} is a mount point, so name a folder inside it", folder);
  }
  for (fs::path above = place.parent_path(); access((above / ".").c_str(), W_OK) != 0;
       above = above.parent_path()) {
    if (errno != ENOENT || !above.has_relative_path()) return CannotWriteFolder(folder);
  }
  return {};
}

Result<std::unique_ptr<StagedFolder>> StagedFolder::Begin(const std::string& folder,
                                                          bool overwrite) {
  FIRELINE_TRY(CheckPlace(folder, overwrite));
  const fs::path place = ResolvedPlace(folder);
  const std::string prefix = fmt::format(".{}{}-", place.filename().string(), kUnfinished);
  RemoveAbandoned(place.parent_path(), prefix);
  const fs::path stage = place.parent_path() / (prefix + NewUuid());
  std::error_code error;
  fs::create_directories(stage, error);
  if (error) return CannotWriteFolder(folder, error.value());
  return std::unique_ptr<StagedFolder>(new StagedFolder(folder, place, stage, overwrite));
}

StagedFolder::StagedFolder(std::string name, fs::path place, fs::path stage, bool overwrite)
    : name_(std::move(name)),
      place_(std::move(place)),
      stage_(std::move(stage)),
      overwrite_(overwrite),
      lock_(stage_, O_RDONLY | O_DIRECTORY) {
  flock(lock_.number(), LOCK_EX | LOCK_NB);
}

StagedFolder::~StagedFolder() {
  std::error_code left_for_later;
  fs::remove_all(stage_, left_for_later);
}

std::string StagedFolder::PartPath(std::size_t number) const {
  return stage_ / fmt::format(".part-{:06}{}", number, kUnfinished);
}

Status StagedFolder::Seal() {
  const std::vector<fs::path> parts = EntriesOf(stage_);
  if (!std::ranges::all_of(parts, [](const fs::path& part) { return Synced(part); }))
    return CannotWriteFolder(name_);
  for (const fs::path& part : parts) {
    const fs::path named = stage_ / (part.stem().string().substr(1) + ".parquet");
    if (std::rename(part.c_str(), named.c_str()) != 0) return CannotWriteFolder(name_);
  }
  if (struct stat old{}; stat(place_.c_str(), &old) == 0) fchmod(lock_.number(), old.st_mode);
  if (!Synced(stage_ / "_SUCCESS", O_WRONLY | O_CREAT) || !Synced(stage_))
    return CannotWriteFolder(name_);
  return {};
}

Status StagedFolder::Commit() {
  // A rename replaces an empty folder and no other, so a writer that came first keeps its data.
  if (std::rename(stage_.c_str(), place_.c_str()) != 0) {
    if (errno != ENOTEMPTY && errno != EEXIST) return CannotWriteFolder(name_);
    if (!overwrite_) return FolderIsTaken(name_);
    if (renameat2(AT_FDCWD, stage_.c_str(), AT_FDCWD, place_.c_str(), RENAME_EXCHANGE) != 0) {
      if (errno != EINVAL && errno != EXDEV) return CannotWriteFolder(name_);
      return UsageError("the file system cannot replace {} in one step; remove it first", name_);
    }
  }
  Synced(place_.parent_path());
  return {};
}

}  // namespace fireline
