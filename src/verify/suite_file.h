#pragma once

#include <string>
#include <vector>

#include "fireline/check.h"
#include "rules/suite.h"

namespace fireline {

/// The bytes of a suite's file, if it is not too large.
Result<std::string> ReadSuiteFile(const std::string& path);

/// Reads a check's suite, of any format, from disk. Its file and those that it includes are added
/// to `files`, unless that is null.
Result<Suite> ReadSuite(const CheckOptions& options, std::vector<std::string>* files = nullptr);

}  // namespace fireline
