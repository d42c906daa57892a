#pragma once

#include <string>
#include <string_view>

#include "fireline/error.h"
#include "fireline/value.h"

namespace fireline::spark {

/// The JSON text of a value in Parquet's variant encoding, as Spark's `to_json` writes it in UTC.
Result<std::string> VariantToJson(std::string_view value, std::string_view metadata);

/// A decimal without the zeros that end its fraction: `1.5`, `100`.
std::string FormatShortestDecimal(Int128 unscaled, int scale);

}  // namespace fireline::spark
