#pragma once

#include <string>

#include "expr/parameters.h"
#include "rules/suite.h"

namespace fireline {

/// Reads a suite of any format from disk.
Result<Suite> ReadSuite(const std::string& path, const Parameters& parameters);

}  // namespace fireline
