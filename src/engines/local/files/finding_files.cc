#include <fnmatch.h>

#include <filesystem>
#include <set>
#include <span>

#include "core/error.h"
#include "engines/local/files/finding.h"

namespace fireline {
namespace {

namespace fs = std::filesystem;

Status RefuseTableFormats(const fs::path& folder) {
  std::string_view format;
  std::error_code absent;
  if (fs::exists(folder / "_delta_log", absent)) format = "a Delta";
  if (fs::exists(folder / ".hoodie", absent)) format = "a Hudi";
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "metadata", absent)) {
    if (entry.path().filename().string().contains(".metadata.json")) format = "an Iceberg";
  }
  if (format.empty()) return {};
  return TableFormatError(folder, format);
}

class FileFinder {
 public:
  Status AddAll(const fs::path& path) {
    if (!fs::is_directory(path)) {
      paths_.insert(path);
      return {};
    }
    // A link may lead back to a folder that was seen.
    if (!folders_.insert(fs::canonical(path)).second) return {};
    FIRELINE_TRY(RefuseTableFormats(path));
    for (const fs::path& child : SortedChildren(path)) {
      if (!IsHidden(child.filename())) FIRELINE_TRY(AddAll(child));
    }
    return {};
  }

  /// `**` stands for any number of folders.
  Status AddMatches(const fs::path& path, std::span<const std::string> pattern) {
    if (pattern.empty()) return AddAll(path);
    const fs::path folder = path.empty() ? "." : path;
    if (!fs::is_directory(folder)) return {};
    FIRELINE_TRY(RefuseTableFormats(folder));
    const bool any_depth = pattern[0] == "**";
    if (any_depth)
      FIRELINE_TRY(
          AddMatches(path.empty() && pattern.size() == 1 ? folder : path, pattern.subspan(1)));
    for (const fs::path& child : SortedChildren(folder)) {
      const std::string name = child.filename();
      if (IsHidden(name) && !IsHidden(pattern[0])) continue;
      if (any_depth) {
        if (!fs::is_symlink(child)) FIRELINE_TRY(AddMatches(path / name, pattern));
      } else if (fnmatch(pattern[0].c_str(), name.c_str(), 0) == 0) {
        FIRELINE_TRY(AddMatches(path / name, pattern.subspan(1)));
      }
    }
    return {};
  }

  [[nodiscard]] const std::set<fs::path>& paths() const { return paths_; }

 private:
  static std::set<fs::path> SortedChildren(const fs::path& folder) {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
  }

  std::set<fs::path> paths_;
  std::set<fs::path> folders_;
};

}  // namespace

bool IsHidden(const std::string& name) {
  return name.starts_with('.') || (name.starts_with('_') && !name.contains('='));
}

std::unexpected<Error> TableFormatError(const std::string& folder, std::string_view format) {
  return SourceError(
      "{} is {} table, whose files may hold deleted rows; check it with the Spark engine", folder,
      format);
}

Result<std::vector<SourceFile>> FindFiles(const std::string& source) {
  // `root` is the part of the source before any wildcard.
  fs::path root;
  std::vector<std::string> pattern;
  const bool literal = fs::exists(source);
  for (const fs::path& part : fs::path(source)) {
    if (literal || (pattern.empty() && part.string().find_first_of("*?[") == std::string::npos)) {
      root /= part;
    } else if (!part.empty()) {
      pattern.push_back(part);
    }
  }
  if (!literal && pattern.empty())
    return SourceError("cannot read {}: there is no such file or folder", source);
  if (literal && !fs::is_directory(root) && !fs::is_regular_file(root)) {
    return SourceError("cannot read {}: it is neither a regular file nor a folder", source);
  }
  if (!literal || fs::is_directory(root)) {
    for (fs::path above = fs::weakly_canonical(fs::absolute(root / ".")); above.has_relative_path();
         above = above.parent_path()) {
      FIRELINE_TRY(RefuseTableFormats(above));
    }
  }
  FileFinder finder;
  FIRELINE_TRY(finder.AddMatches(root, pattern));
  std::vector<SourceFile> files;
  for (const fs::path& path : finder.paths()) {
    files.push_back(
        {path, path == root ? "" : path.lexically_relative(root.empty() ? "." : root).string(),
         static_cast<std::int64_t>(fs::file_size(path))});
  }
  if (files.empty())
    return SourceError("{} {}", source, literal ? "holds no data files" : "matches no files");
  return files;
}

}  // namespace fireline
