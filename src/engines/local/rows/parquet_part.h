#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <arrow/io/type_fwd.h>
#include <arrow/type_fwd.h>

#include "engines/local/rows/staged_folder.h"

namespace parquet::arrow {
class FileWriter;
}  // namespace parquet::arrow

namespace fireline {

/// One file of a staged folder, which must outlive it. It holds one row group in memory.
class ParquetPart {
 public:
  /// The file is made with its first rows.
  ParquetPart(const StagedFolder& folder, std::size_t number,
              std::shared_ptr<arrow::Schema> schema);
  ~ParquetPart();

  Status Add(const arrow::RecordBatch& batch);
  /// Makes the file even without rows, so that an empty folder still has its schema.
  Status Open();
  Status Close();

 private:
  [[nodiscard]] Status Placed(const arrow::Status& status) const;

  const StagedFolder& folder_;
  std::size_t number_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::io::OutputStream> file_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  std::int64_t bytes_in_group_ = 0;
};

/// Whether rows of this type, and nulls, can be picked out and written.
bool ParquetCanHold(const std::shared_ptr<arrow::DataType>& type);

}  // namespace fireline
