#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <arrow/type_fwd.h>

#include "engines/local/column/column.h"

namespace fireline {

/// Timestamps without a zone stay in UTC whoever reads them.
std::shared_ptr<arrow::DataType> TypeToArrow(const Type& type, const std::string& zone = "");

/// A copy of the column that outlives its batch, in `TypeToArrow` of its type.
std::shared_ptr<arrow::ArrayData> ColumnToArrow(const Column& column, const std::string& zone = "");

/// A bitmap of flags that are each 0 or 1.
std::shared_ptr<arrow::Buffer> PackBits(std::span<const std::uint8_t> flags);

}  // namespace fireline
