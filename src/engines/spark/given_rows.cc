#include "engines/spark/given_rows.h"

#include <algorithm>
#include <vector>

#include <arrow/array.h>
#include <arrow/record_batch.h>

#include "core/error.h"
#include "engines/arrow/arrow_data.h"
#include "engines/spark/cells.h"

namespace fireline::spark {

Result<bool> GiveRows(const arrow::RecordBatchVector& batches,
                      std::span<const ResultColumn> columns, const ResultSink& sink) {
  std::vector<Value> values(columns.size());
  for (const auto& batch : batches) {
    const arrow::ArrayVector& arrays = batch->columns();
    const auto fits = [](const auto& array, const ResultColumn& column) {
      return CanReadAs(*array->type(), column.type);
    };
    if (!std::ranges::equal(arrays, columns, fits)) {
      return SourceError("Spark sent rows that do not have the columns that it declared");
    }
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        values[column] = FIRELINE_TRY(ReadCell(*arrays[column], row, columns[column].type));
      }
      if (!FIRELINE_TRY(sink.on_row(values))) return false;
    }
  }
  return true;
}

Status GiveResult(const ArrowData& result, std::span<const ResultColumn> columns,
                  const ResultSink& sink) {
  FIRELINE_TRY(sink.on_columns(columns));
  FIRELINE_TRY(GiveRows(result.batches, columns, sink));
  return {};
}

}  // namespace fireline::spark
