#include "engines/local/files/listing.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

namespace fs = std::filesystem;

/// Hive and Trino write Parquet files with no ending.
std::optional<std::string> FormatOf(const fs::path& path) {
  if (std::optional<std::string> format = FormatByName(path)) return format;
  std::string start(6, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("PAR1")) return "parquet";
  if (start == "ARROW1") return "arrow";
  return std::nullopt;
}

bool IsHidden(const std::string& name) {
  return name.starts_with('.') || (name.starts_with('_') && !name.contains('='));
}

/// A table's log says which of its files are live, so its folder is no list of its rows.
Status RefuseTableFormats(const fs::path& folder) {
  std::string_view format;
  std::error_code absent;
  if (fs::exists(folder / "_delta_log", absent)) format = "a Delta";
  if (fs::exists(folder / ".hoodie", absent)) format = "a Hudi";
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "metadata", absent)) {
    if (entry.path().filename().string().contains(".metadata.json")) format = "an Iceberg";
  }
  if (format.empty()) return {};
  return SourceError(
      "{} is {} table, whose files may hold deleted rows; check it with the Spark engine",
      folder.string(), format);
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

void NoteLeftOut(std::span<const SourceFile> files, std::string_view why, FileListing& listing) {
  if (files.empty()) return;
  listing.notes.push_back(fmt::format("left out {} {}, such as {}",
                                      Counted(std::ssize(files), "file"), why,
                                      Quoted(files[0].name)));
}

Result<FileListing> SortOutFormats(const std::string& source, std::vector<SourceFile> files) {
  if (files.size() == 1)
    return FileListing{FormatOf(files[0].path).value_or("csv"), std::move(files)};
  FileListing listing;
  std::vector<SourceFile> unknown;
  for (SourceFile& file : files) {
    const std::optional<std::string> format = FormatOf(file.path);
    if (format && !listing.format.empty() && *format != listing.format) {
      return SourceError(
          "{} holds files of two formats, {} and {}; choose one with a glob or --source-format",
          source, listing.files[0].name, file.name);
    }
    listing.format = format.value_or(listing.format);
    (format ? listing.files : unknown).push_back(std::move(file));
  }
  if (listing.files.empty()) return FileListing{"csv", std::move(unknown)};
  NoteLeftOut(unknown, "of no known format", listing);
  return listing;
}

}  // namespace

std::optional<std::string> FormatByName(const std::string& name) {
  const fs::path path(name);
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 14> kEndings = {
      {{".parquet", "parquet"},
       {".parq", "parquet"},
       {".pq", "parquet"},
       {".csv", "csv"},
       {".psv", "csv"},
       {".tsv", "tsv"},
       {".tab", "tsv"},
       {".jsonl", "jsonl"},
       {".ndjson", "jsonl"},
       {".json", "jsonl"},
       {".arrow", "arrow"},
       {".arrows", "arrow"},
       {".feather", "arrow"},
       {".ipc", "arrow"}}};
  const std::string ending = AsciiLower(path.extension().string());
  if (ending == ".gz" || ending == ".zst" || ending == ".zstd") return FormatByName(path.stem());
  for (const auto& [known, format] : kEndings) {
    if (ending == known) return std::string(format);
  }
  return std::nullopt;
}

Result<FileListing> ListFiles(const std::string& source, const std::optional<std::string>& format) {
  if (source.contains("://"))
    return SourceError("cannot read {}: the local engine reads only local paths", source);
  try {
    std::vector<SourceFile> files = FIRELINE_TRY(FindFiles(source));
    if (!format) return SortOutFormats(source, std::move(files));
    // The files that are named for the format, if there are any; otherwise their names mislead.
    const auto is_other = [&](const SourceFile& file) {
      return FormatByName(file.path).value_or(*format) != *format;
    };
    if (std::ranges::all_of(files, is_other)) return FileListing{*format, std::move(files)};
    FileListing listing{*format};
    std::vector<SourceFile> others;
    for (SourceFile& file : files)
      (is_other(file) ? others : listing.files).push_back(std::move(file));
    NoteLeftOut(others, "of another format", listing);
    return listing;
  } catch (const fs::filesystem_error& error) {
    return SourceError("cannot read {}: {}", error.path1().string(), error.code().message());
  }
}

}  // namespace fireline
