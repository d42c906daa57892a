#pragma once

#include <optional>

#include <simdjson.h>

#include "fireline/value.h"

namespace fireline::trino {

/// Reads a cell of a type that `ReadColumns` gave. No value if it is not of that type, or is
/// beyond the type's range here. A timestamp's digits past the microsecond are dropped.
std::optional<Value> ReadCell(simdjson::dom::element cell, const Type& type);

}  // namespace fireline::trino
