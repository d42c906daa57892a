#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <arrow/type_fwd.h>

#include "engines/local/columnar/columnar_file.h"

namespace fireline {

/// Gives the next record batch, which must be valid, or null after the last.
using RecordBatchSource = std::function<Result<std::shared_ptr<arrow::RecordBatch>>()>;

/// Cuts record batches of any size into our batches. `columns` says where each of `reads` lies in
/// them.
std::unique_ptr<SegmentReader> ReadRecordBatches(RecordBatchSource source,
                                                 std::span<FieldRead> reads,
                                                 std::vector<int> columns);

}  // namespace fireline
