#include "engines/local/rows/parquet_part.h"

#include <cstring>
#include <utility>

#include <arrow/array/util.h>
#include <arrow/compute/api_vector.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

#include "engines/arrow/arrow_status.h"

namespace fireline {
namespace {

/// Of the values before they are encoded.
constexpr std::int64_t kRowGroupBytes = 64 << 20;
/// A column whose values outgrow this seldom repeats them, and hashing them all is most of the
/// work.
constexpr std::int64_t kDictionaryBytes = 64 << 10;

using ParquetWriter = std::unique_ptr<parquet::arrow::FileWriter>;

arrow::Result<ParquetWriter> OpenParquetWriter(const arrow::Schema& schema,
                                               std::shared_ptr<arrow::io::OutputStream> sink) {
  return parquet::arrow::FileWriter::Open(schema, arrow::default_memory_pool(), std::move(sink),
                                          parquet::WriterProperties::Builder()
                                              .compression(parquet::Compression::SNAPPY)
                                              ->dictionary_pagesize_limit(kDictionaryBytes)
                                              ->build());
}

/// The library throws some of its failures, such as a full disk, and returns the others.
template <class Action>
arrow::Status CatchingParquet(const Action& action) {
  BEGIN_PARQUET_CATCH_EXCEPTIONS
  return action();
  END_PARQUET_CATCH_EXCEPTIONS
}

}  // namespace

ParquetPart::ParquetPart(const StagedFolder& folder, std::size_t number,
                         std::shared_ptr<arrow::Schema> schema)
    : folder_(folder), number_(number), schema_(std::move(schema)) {}

ParquetPart::~ParquetPart() = default;

Status ParquetPart::Open() {
  if (writer_) return {};
  return Placed(CatchingParquet([&] {
    ARROW_ASSIGN_OR_RAISE(file_, arrow::io::FileOutputStream::Open(folder_.PartPath(number_)));
    return OpenParquetWriter(*schema_, file_).Value(&writer_);
  }));
}

Status ParquetPart::Add(const arrow::RecordBatch& batch) {
  if (batch.num_rows() == 0) return {};
  FIRELINE_TRY(Open());
  return Placed(CatchingParquet([&] {
    if (bytes_in_group_ >= kRowGroupBytes) {
      ARROW_RETURN_NOT_OK(writer_->NewBufferedRowGroup());
      bytes_in_group_ = 0;
    }
    bytes_in_group_ += arrow::util::TotalBufferSize(batch);
    return writer_->WriteRecordBatch(batch);
  }));
}

Status ParquetPart::Close() {
  if (!writer_) return {};
  return Placed(CatchingParquet([&] {
    ARROW_RETURN_NOT_OK(writer_->Close());
    return file_->Close();
  }));
}

Status ParquetPart::Placed(const arrow::Status& status) const {
  if (status.ok()) return {};
  // What the system said comes last, after the library's account of where.
  const std::string message = FirstLineOf(status.ToString());
  const std::size_t cause = message.rfind("] ");
  return UsageError("cannot write {}: {}", folder_.name(),
                    cause == std::string::npos ? message : message.substr(cause + 2));
}

bool ParquetCanHold(const std::shared_ptr<arrow::DataType>& type) {
  const auto try_a_null = [&]() -> arrow::Status {
    const auto schema = arrow::schema({arrow::field("trial", type)});
    ARROW_ASSIGN_OR_RAISE(const auto null, arrow::MakeArrayOfNull(type, 1));
    ARROW_ASSIGN_OR_RAISE(const auto nowhere, arrow::MakeArrayOfNull(arrow::uint32(), 1));
    ARROW_ASSIGN_OR_RAISE(const auto taken, arrow::compute::Take(*null, *nowhere));
    ARROW_ASSIGN_OR_RAISE(
        const auto writer,
        OpenParquetWriter(*schema, std::make_shared<arrow::io::MockOutputStream>()));
    return writer->WriteRecordBatch(*arrow::RecordBatch::Make(schema, 1, {taken}));
  };
  return CatchingParquet(try_a_null).ok();
}

}  // namespace fireline
