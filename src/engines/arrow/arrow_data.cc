#include "engines/arrow/arrow_data.h"

#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>

#include "core/error.h"
#include "engines/arrow/arrow_status.h"

namespace fireline {

Result<std::shared_ptr<const ArrowData>> TakeArrowStream(ArrowArrayStream& stream,
                                                         const std::stop_token& stop) {
  ArrowData data;
  const auto take = [&]() -> Status {
    const auto reader = FIRELINE_TRY(FromArrow(arrow::ImportRecordBatchReader(&stream)));
    data.schema = reader->schema();
    while (!stop.stop_requested()) {
      auto batch = FIRELINE_TRY(FromArrow(reader->Next()));
      if (!batch) break;
      if (batch->num_rows() == 0) continue;  // Arrow refuses its own empty slice of string views.
      FIRELINE_TRY(FromArrow(batch->Validate()));
      data.batches.push_back(std::move(batch));
    }
    return {};
  };
  if (const Status taken = take(); !taken)
    return SourceError("cannot read the Arrow stream: {}", taken.error().message);
  FIRELINE_TRY(CheckNotStopped(stop));
  return std::make_shared<const ArrowData>(std::move(data));
}

}  // namespace fireline
