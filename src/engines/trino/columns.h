#pragma once

#include <vector>

#include <simdjson.h>

#include "engines/sql/session.h"

namespace fireline::trino {

/// Reads a page's `columns`. A type that Spark lacks becomes a string, and so does a map's key
/// that is itself nested, which Trino sends only as it would display it.
Result<std::vector<ResultColumn>> ReadColumns(simdjson::dom::array columns);

}  // namespace fireline::trino
