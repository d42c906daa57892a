#pragma once

#include <string_view>

#include "formats/yaml/document.h"
#include "rules/suite.h"

namespace fireline {

/// Whether a key of a YAML suite is meant as an expectation, be it known or not.
bool NamesExpectation(std::string_view key);

/// An expectation of 1.x inside a YAML document. With `on_column`, the caller gives it its column.
Result<Rule> ReadExpectation(const YamlDocument& document, const YamlNode& type,
                             const YamlNode& kwargs, bool on_column = false);

}  // namespace fireline
