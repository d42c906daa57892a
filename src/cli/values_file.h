#pragma once

#include <string>
#include <vector>

#include "fireline/error.h"

namespace fireline::cli {

/// The numbers of a file that has one on each line, apart from blank lines. `-` is standard input.
Result<std::vector<double>> ReadValuesFile(const std::string& path);

}  // namespace fireline::cli
