#pragma once

#include <optional>
#include <string_view>

#include "formats/yaml/document.h"

namespace fireline {

/// What to say of a scalar that is valid YAML, but seldom means what its writer thought. `key` is
/// empty in a list, and `source` starts where the scalar does.
std::optional<std::string_view> SlipIn(const YamlNode& scalar, std::string_view key,
                                       std::string_view source);

/// The same for the value of a key, where one seems to have been forgotten.
std::optional<std::string_view> SlipInBlank(const YamlNode& value, std::string_view key);

}  // namespace fireline
