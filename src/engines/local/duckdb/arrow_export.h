#pragma once

#include <memory>

#include <arrow/type_fwd.h>

#include "engines/local/column/column.h"

namespace fireline {

/// Timestamps get no zone, so that they stay in UTC whoever reads them.
std::shared_ptr<arrow::DataType> TypeToArrow(const Type& type);

/// A copy of the column that outlives its batch, in `TypeToArrow` of its type.
std::shared_ptr<arrow::ArrayData> ColumnToArrow(const Column& column);

}  // namespace fireline
