#pragma once

#include <cstdint>

#include <arrow/type_fwd.h>

#include "fireline/error.h"
#include "fireline/value.h"

namespace fireline::spark {

/// Whether Arrow data of one type can be what Spark sends for a column of the other.
bool CanReadAs(const arrow::DataType& sent, const Type& declared);

/// One cell, in the declared type, which `CanReadAs` must allow. At any depth, a variant becomes
/// its JSON, and any other type that we lack becomes text.
Result<Value> ReadCell(const arrow::Array& array, std::int64_t row, const Type& declared);

}  // namespace fireline::spark
