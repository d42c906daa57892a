#pragma once

#include <memory>

#include <parquet/column_reader.h>

#include "fireline/error.h"

namespace fireline {

/// The pages of a Snappy-compressed column chunk. The library finds them and verifies their
/// checksums, and `SnappyBlock` expands them. Like the library's own, the reader throws
/// `ParquetException` on a corrupt page.
Result<std::unique_ptr<parquet::PageReader>> OpenSnappyPages(
    const std::shared_ptr<arrow::io::RandomAccessFile>& input,
    const parquet::ColumnChunkMetaData& chunk, const parquet::ColumnDescriptor& column,
    const parquet::ApplicationVersion& writer, parquet::ReaderProperties properties);

}  // namespace fireline
