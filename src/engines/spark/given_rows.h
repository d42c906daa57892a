#pragma once

#include <span>

#include <arrow/type_fwd.h>

#include "engines/sql/session.h"
#include "fireline/arrow_data.h"

namespace fireline::spark {

/// Hands the rows that Spark sent to a sink, in the types that it declared. Returns whether the
/// sink wants more.
Result<bool> GiveRows(const arrow::RecordBatchVector& batches,
                      std::span<const ResultColumn> columns, const ResultSink& sink);

/// The same for a whole result, which a caller's own session collected.
Status GiveResult(const ArrowData& result, std::span<const ResultColumn> columns,
                  const ResultSink& sink);

}  // namespace fireline::spark
