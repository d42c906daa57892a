#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "expr/parameters.h"
#include "rules/suite.h"

namespace fireline {

inline constexpr std::size_t kMaxSuiteBytes = 16 << 20;

/// Gives a file's bytes, so that the formats do no I/O of their own.
using FileReader = std::function<Result<std::string>(const std::string& path)>;

/// Reads a suite and those that it includes. Every error is one of usage, and gives file and line.
Result<Suite> LoadSuite(const std::string& path, const Parameters& parameters,
                        const FileReader& read_file);

}  // namespace fireline
