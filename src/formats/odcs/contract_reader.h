#pragma once

#include <string_view>

#include "formats/suite_loader.h"

namespace fireline {

/// Whether it is YAML or JSON with `apiVersion` or `kind` at its top.
bool IsDataContract(std::string_view bytes);

/// Reads one object of a contract in the Open Data Contract Standard, version 3.
Result<Suite> ReadDataContract(const SuiteFile& file);

}  // namespace fireline
