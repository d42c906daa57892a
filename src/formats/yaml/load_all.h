#pragma once

#include <string>
#include <vector>

#include <yaml-cpp/node/node.h>

namespace fireline {

/// `YAML::LoadAll`, which by itself never ends on a comma outside all brackets, and accepts an
/// unclosed quote. Throws as it does.
std::vector<YAML::Node> LoadAllYaml(const std::string& source);

}  // namespace fireline
