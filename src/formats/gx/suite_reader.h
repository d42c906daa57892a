#pragma once

#include <string_view>

#include "formats/suite_loader.h"

namespace fireline {

bool IsGxSuite(std::string_view bytes);

/// Reads a suite of Great Expectations 0.18 or 1.x, with one rule for each entry.
Result<Suite> ReadGxSuite(const SuiteFile& file);

}  // namespace fireline
