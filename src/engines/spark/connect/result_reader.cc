#include "engines/spark/connect/result_reader.h"

#include <memory>
#include <string>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/arrow/arrow_status.h"
#include "engines/arrow/arrow_values.h"
#include "engines/spark/connect/declared_types.h"
#include "engines/spark/given_rows.h"

namespace fireline::spark {
namespace {

struct DecodedMessage {
  std::shared_ptr<arrow::Schema> schema;
  arrow::RecordBatchVector batches;
  std::int64_t rows = 0;
};

/// Every record batch of the Arrow streams in a message. They point into its bytes.
Result<DecodedMessage> DecodeMessage(const std::string& bytes) {
  arrow::io::BufferReader input(std::make_shared<arrow::Buffer>(bytes));
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.use_threads = false;
  DecodedMessage decoded;
  while (FIRELINE_TRY(FromArrow(input.Tell())) < std::ssize(bytes)) {
    const auto stream =
        FIRELINE_TRY(FromArrow(arrow::ipc::RecordBatchStreamReader::Open(&input, options)));
    if (!decoded.schema) decoded.schema = stream->schema();
    while (auto batch = FIRELINE_TRY(FromArrow(stream->Next()))) {
      // Not the full check, which refuses the strings that are not UTF-8 that Spark allows.
      FIRELINE_TRY(FromArrow(batch->Validate()));
      decoded.rows += batch->num_rows();
      decoded.batches.push_back(std::move(batch));
    }
  }
  return decoded;
}

std::vector<ResultColumn> ColumnsOfArrow(const arrow::Schema& schema) {
  std::vector<ResultColumn> columns;
  for (const auto& field : schema.fields()) {
    const Type type = TypeFromArrow(*field->type());
    columns.push_back({field->name(), type, type.ToString()});
  }
  return columns;
}

}  // namespace

void ResultReader::Declare(const wire::DataType& schema) {
  if (!announced_) columns_ = DeclaredColumns(schema);
}

Result<bool> ResultReader::Read(const wire::ArrowBatch& message) {
  const Result<DecodedMessage> decoded = DecodeMessage(message.data());
  if (!decoded) return SourceError("Spark sent damaged Arrow data: {}", decoded.error().message);
  if (decoded->rows != message.row_count()) {
    return SourceError("Spark declared {} in a response that holds {}",
                       Counted(message.row_count(), "row"), WithCommas(decoded->rows));
  }
  if (message.has_start_offset() && message.start_offset() != rows_) {
    return SourceError("Spark sent a response that follows row {}, after {} had arrived",
                       WithCommas(message.start_offset()), Counted(rows_, "row"));
  }
  rows_ += decoded->rows;
  if (!decoded->schema) return true;
  if (!columns_) columns_ = ColumnsOfArrow(*decoded->schema);
  FIRELINE_TRY(Announce());
  return GiveRows(decoded->batches, *columns_, sink_);
}

Status ResultReader::Announce() {
  if (std::exchange(announced_, true)) return {};
  if (!columns_) columns_.emplace();
  return sink_.on_columns(*columns_);
}

}  // namespace fireline::spark
