#pragma once

#include <cstdint>

#include <arrow/type_fwd.h>

#include "fireline/value.h"

namespace fireline {

/// The type that Spark gives to such values. Encodings (dictionaries, runs, views, large offsets,
/// extension types) leave no trace, and a type that Spark lacks is read as text.
Type TypeFromArrow(const arrow::DataType& type);

/// One cell of a valid array, in `TypeFromArrow` of the array's type. Slow: not for scans.
Value ValueFromArrow(const arrow::Array& array, std::int64_t row);

/// Rounds nanoseconds down, and stops at the ends of the range rather than wrap around.
std::int64_t ToMicros(std::int64_t count, arrow::TimeUnit::type unit);

}  // namespace fireline
