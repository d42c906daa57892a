#pragma once

#include <memory>

#include <arrow/type_fwd.h>

#include "fireline/arrow_data.h"

namespace fireline {

struct ArrowData {
  std::shared_ptr<arrow::Schema> schema;
  arrow::RecordBatchVector batches;
};

}  // namespace fireline
