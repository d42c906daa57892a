#pragma once

#include <string>
#include <vector>

#include "expr/parameters.h"
#include "rules/suite.h"

namespace fireline {

/// Reads a suite of any format from disk. Its file and those that it includes are added to `files`,
/// unless that is null.
Result<Suite> ReadSuite(const std::string& path, const Parameters& parameters,
                        std::vector<std::string>* files = nullptr);

}  // namespace fireline
