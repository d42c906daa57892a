#pragma once

#include <string>
#include <vector>

#include "core/json.h"

namespace fireline::repository {

/// Indented as Deequ does it, for a value that starts `depth` levels in.
std::string PrintJson(const Json& json, int depth = 0);

/// An array of items that are already text.
std::string PrintArray(const std::vector<std::string>& items, int depth = 0);

}  // namespace fireline::repository
