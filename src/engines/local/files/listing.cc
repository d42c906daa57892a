#include "engines/local/files/listing.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <tuple>
#include <utility>

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include "core/error.h"
#include "core/secrets.h"
#include "core/text.h"
#include "engines/local/files/finding.h"
#include "engines/local/storage/storage.h"

namespace fireline {
namespace {

namespace fs = std::filesystem;

/// Hive and Trino write Parquet files with no ending.
std::optional<std::string> FormatOf(const std::string& path) {
  if (std::optional<std::string> format = FormatByName(path)) return format;
  std::string start(6, '\0');
  if (const auto input = OpenInput(path))
    std::ignore = (*input)->Read(std::ssize(start), start.data());
  if (start.starts_with("PAR1")) return "parquet";
  if (start == "ARROW1") return "arrow";
  return std::nullopt;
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
  const bool is_remote = IsObjectUrl(source);
  if (source.contains("://") && !is_remote) {
    return SourceError("cannot read {}: the local engine reads only local paths and s3://",
                       WithoutCredentials(source));
  }
  try {
    std::vector<SourceFile> files =
        FIRELINE_TRY(is_remote ? FindObjects(source) : FindFiles(source));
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
