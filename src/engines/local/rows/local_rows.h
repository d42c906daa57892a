#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engines/local/repeated_keys.h"
#include "engines/marked_rows.h"

namespace fireline {

/// The sizes and times of a source's files, by which to tell that two passes saw the same rows.
class FileStamps {
 public:
  explicit FileStamps(std::span<const SourceFile> files);

  [[nodiscard]] Status CheckUnchanged() const;

 private:
  using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;
  static Stamp StampOf(const std::string& path);

  std::vector<std::pair<std::string, Stamp>> stamps_;
};

/// `Dataset::Mark` for local files. `known` spares counting keys again. All but the marks must
/// outlive the result.
Result<std::unique_ptr<MarkedRows>> MarkLocalRows(LocalSource& source, const TableOptions& options,
                                                  std::span<const Measure> marks,
                                                  const RepeatedKeys& known,
                                                  const FileStamps& stamps);

/// `Dataset::CheckFolder` for local files.
Status CheckLocalFolder(const LocalSource& source, const std::string& folder, bool overwrite);

}  // namespace fireline
