#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fireline/error.h"

namespace fireline {

struct SourceFile {
  std::string path;
  std::string name;  ///< The part of the path below the source's folder; empty for a lone file.
  std::int64_t bytes = 0;
  std::optional<std::int64_t> modified;  ///< Of an object, in nanoseconds since 1970.
};

struct FileListing {
  std::string format;             ///< As in `ReadOptions::format`.
  std::vector<SourceFile> files;  ///< At least one, sorted by path.
  std::vector<std::string> notes;
};

/// The format that a name's ending stands for, past any ending of compression.
std::optional<std::string> FormatByName(const std::string& name);

/// The data files of a file, a folder or a glob. Their format is known by their names' endings
/// unless it is given. Below a folder, names that start with `.` or `_` are left out, as by Spark.
Result<FileListing> ListFiles(const std::string& source, const std::optional<std::string>& format);

}  // namespace fireline
