#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fireline/check.h"
#include "rules/suite.h"

namespace fireline {

/// A file, folder or glob that a check reads or keeps.
struct UsedPath {
  std::string role;  ///< Such as `store`.
  std::string path;
  std::optional<std::string> format;  ///< Of a source that names one.
};

/// `source` is the source's path, if it has one.
std::vector<UsedPath> PathsUsed(const CheckOptions& options, Suite& suite,
                                std::span<const std::string> suite_files,
                                const std::string& source);

/// Fails if a report would replace one of them, or a data file of one.
Status CheckReportFiles(std::span<const std::string> reports, std::span<const UsedPath> used);

}  // namespace fireline
