#pragma once

#include "formats/suite_loader.h"

namespace fireline {

/// Reads a suite in Fireline's own format, and those that it includes.
Result<Suite> ReadYamlSuite(const SuiteFile& file);

}  // namespace fireline
