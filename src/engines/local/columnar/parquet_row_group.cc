#include "engines/local/columnar/parquet_row_group.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>

#include "core/text.h"
#include "engines/arrow/arrow_status.h"
#include "engines/local/columnar/arrow_columns.h"
#include "engines/local/columnar/parquet_pages.h"
#include "engines/local/columnar/snappy_pages.h"
#include "engines/local/storage/storage.h"

namespace fireline {
namespace {

/// Lets the library assemble a nested field, or one of a rare type, as Arrow arrays.
class AssembledColumnReader final : public ParquetFieldReader {
 public:
  AssembledColumnReader(std::unique_ptr<arrow::RecordBatchReader> batches, FieldRead& read)
      : batches_(std::move(batches)),
        converter_(read.nanoseconds_cut),
        as_stored_(read.as_stored) {}

  Result<Column> Next(std::size_t rows) override {
    current_ = FIRELINE_TRY(FromArrow(batches_->Next()));
    if (!current_ || std::cmp_not_equal(current_->num_rows(), rows)) {
      return SourceError("its pages do not hold the rows that the footer says");
    }
    if (as_stored_) return Column{.rows = rows, .data = current_->column(0)};
    return converter_.Convert(*current_->column(0));
  }

 private:
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::RecordBatch> current_;
  ArrowColumnConverter converter_;
  bool as_stored_;
};

class RowGroupBatches final : public SegmentReader {
 public:
  RowGroupBatches(const ParquetFooter& footer, int index,
                  std::shared_ptr<arrow::io::RandomAccessFile> input)
      : footer_(footer),
        index_(index),
        input_(std::move(input)),
        file_(OpenFileReader()),
        row_group_(file_->RowGroup(index)),
        rows_left_(row_group_->metadata()->num_rows()) {}

  Status Add(FieldRead& read) {
    const ParquetField& field = footer_.layout[read.field];
    names_.push_back(footer_.fields[read.field].name);
    if (!read.as_stored && field.flat && ValueDecoder::Supports(*field.flat)) {
      const auto chunk = row_group_->metadata()->ColumnChunk(field.first_leaf);
      auto pages = chunk->compression() == parquet::Compression::SNAPPY && !chunk->crypto_metadata()
                       ? FIRELINE_TRY(OpenSnappyPages(input_, *chunk, *field.flat->descriptor,
                                                      footer_.metadata->writer_version(),
                                                      ParquetReadProperties(footer_.path)))
                       : row_group_->GetColumnPageReader(field.first_leaf);
      readers_.push_back(std::make_unique<PagedColumnReader>(std::move(pages), *chunk, *field.flat,
                                                             NextRows(), read.nanoseconds_cut));
      return {};
    }
    if (!assembler_) {
      assembler_ = FIRELINE_TRY(FromArrow(parquet::arrow::FileReader::Make(
          arrow::default_memory_pool(), OpenFileReader(), ParquetArrowProperties())));
    }
    std::vector<int> leaves(field.leaves);
    std::ranges::iota(leaves, field.first_leaf);
    readers_.push_back(std::make_unique<AssembledColumnReader>(
        FIRELINE_TRY(FromArrow(assembler_->GetRecordBatchReader({index_}, leaves))), read));
    return {};
  }

  Result<Batch> Next() override {
    Batch batch{.rows = NextRows()};
    if (batch.rows == 0) return batch;
    rows_left_ -= batch.rows;
    batch.columns.reserve(readers_.size());
    for (std::size_t read = 0; read < readers_.size(); ++read) {
      Result<Column> column = ReadOrCatch(*readers_[read], batch.rows);
      if (!column) {
        return SourceError("column {} is corrupt in row group {}: {}", Quoted(names_[read]),
                           index_ + 1, column.error().message);
      }
      batch.columns.push_back(*std::move(column));
    }
    return batch;
  }

 private:
  [[nodiscard]] std::size_t NextRows() const {
    return std::min<std::size_t>(rows_left_, kBatchRows);
  }

  static Result<Column> ReadOrCatch(ParquetFieldReader& reader, std::size_t rows) {
    try {
      return reader.Next(rows);
    } catch (const parquet::ParquetStatusException& exception) {
      return SourceError("{}", FirstLineOf(exception.status().message()));
    } catch (const parquet::ParquetException& exception) {
      return SourceError("{}", FirstLineOf(exception.what()));
    }
  }

  [[nodiscard]] std::unique_ptr<parquet::ParquetFileReader> OpenFileReader() const {
    return parquet::ParquetFileReader::Open(input_, ParquetReadProperties(footer_.path),
                                            footer_.metadata);
  }

  const ParquetFooter& footer_;
  int index_;
  std::shared_ptr<arrow::io::RandomAccessFile> input_;
  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::shared_ptr<parquet::RowGroupReader> row_group_;
  std::int64_t rows_left_;
  std::unique_ptr<parquet::arrow::FileReader> assembler_;  ///< Made for the first that needs it.
  std::vector<std::unique_ptr<ParquetFieldReader>> readers_;
  std::vector<std::string_view> names_;
};

}  // namespace

parquet::ReaderProperties ParquetReadProperties(const std::string& path) {
  parquet::ReaderProperties properties;
  // Unbuffered, the library loads a whole column chunk. The buffer is for page headers: bodies
  // that exceed it are read without the extra copy.
  properties.enable_buffered_stream();
  properties.set_buffer_size(IsObjectUrl(path) ? kObjectReadBytes
                                               : parquet::kDefaultPageHeaderSize);
  properties.set_page_checksum_verification(true);
  return properties;
}

parquet::ArrowReaderProperties ParquetArrowProperties() {
  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_pre_buffer(false);
  properties.set_batch_size(kBatchRows);
  properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  return properties;
}

Result<std::unique_ptr<SegmentReader>> OpenRowGroup(const ParquetFooter& footer, int row_group,
                                                    std::span<FieldRead> reads) {
  auto batches =
      std::make_unique<RowGroupBatches>(footer, row_group, FIRELINE_TRY(OpenInput(footer.path)));
  for (FieldRead& read : reads) FIRELINE_TRY(batches->Add(read));
  return batches;
}

}  // namespace fireline
