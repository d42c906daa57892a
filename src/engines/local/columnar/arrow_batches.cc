#include "engines/local/columnar/arrow_batches.h"

#include <algorithm>
#include <utility>

#include <arrow/array.h>
#include <arrow/record_batch.h>

#include "core/error.h"
#include "engines/local/columnar/arrow_columns.h"

namespace fireline {
namespace {

class RecordBatchCutter final : public SegmentReader {
 public:
  RecordBatchCutter(RecordBatchSource source, std::span<FieldRead> reads, std::vector<int> columns)
      : source_(std::move(source)), reads_(reads), columns_(std::move(columns)) {
    for (FieldRead& read : reads) converters_.emplace_back(read.nanoseconds_cut);
  }

  Result<Batch> Next() override {
    while (!current_ || offset_ == current_->num_rows()) {
      current_.reset();  // Frees the last one before the next is read.
      current_ = FIRELINE_TRY(source_());
      if (!current_) return Batch{};
      offset_ = 0;
    }
    Batch batch{.rows = std::min<std::size_t>(current_->num_rows() - offset_, kBatchRows)};
    for (std::size_t read = 0; read < columns_.size(); ++read) {
      const auto slice = current_->column(columns_[read])->Slice(offset_, batch.rows);
      batch.columns.push_back(reads_[read].as_stored ? Column{.rows = batch.rows, .data = slice}
                                                     : converters_[read].Convert(*slice));
    }
    offset_ += batch.rows;
    return batch;
  }

 private:
  RecordBatchSource source_;
  std::span<const FieldRead> reads_;
  std::vector<int> columns_;
  std::vector<ArrowColumnConverter> converters_;
  std::shared_ptr<arrow::RecordBatch> current_;
  std::int64_t offset_ = 0;
};

}  // namespace

std::unique_ptr<SegmentReader> ReadRecordBatches(RecordBatchSource source,
                                                 std::span<FieldRead> reads,
                                                 std::vector<int> columns) {
  return std::make_unique<RecordBatchCutter>(std::move(source), reads, std::move(columns));
}

}  // namespace fireline
