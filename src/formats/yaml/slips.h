#pragma once

#include <optional>
#include <string_view>

#include "formats/yaml/document.h"

namespace fireline {

/// What to say of a scalar that is valid YAML, but seldom means what its writer thought. `key` is
/// empty in a list, and `source` starts where the scalar does.
std::optional<std::string_view> SlipIn(const YamlNode& scalar, std::string_view key,
                                       std::string_view source);

/// The same for an entry whose value seems to have been forgotten, in the map under `maps_key`.
std::optional<std::string_view> SlipInBlank(const YamlEntry& entry, std::string_view maps_key);

}  // namespace fireline
