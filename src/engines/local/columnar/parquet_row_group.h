#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <parquet/metadata.h>

#include "engines/local/columnar/columnar_file.h"
#include "engines/local/columnar/parquet_values.h"

namespace fireline {

/// Where a top-level field lies among the file's leaf columns, which are consecutive.
struct ParquetField {
  int first_leaf = 0;
  int leaves = 0;
  ArrowType stored_type;
  std::optional<ParquetLeaf> flat;  ///< Absent if the field is nested.
};

/// What a Parquet file says of itself.
struct ParquetFooter {
  std::string path;
  std::shared_ptr<parquet::FileMetaData> metadata;
  std::vector<Field> fields;
  std::vector<ParquetField> layout;  ///< One for each field.
};

/// How every file is read: a page at a time, with checksums verified.
parquet::ReaderProperties ParquetReadProperties(const std::string& path);
/// How the library maps types and reads the fields that go through Arrow.
parquet::ArrowReaderProperties ParquetArrowProperties();

/// Opens the file again, for as long as the reader lives. The footer must outlive the reader.
Result<std::unique_ptr<SegmentReader>> OpenRowGroup(const ParquetFooter& footer, int row_group,
                                                    std::span<FieldRead> reads);

}  // namespace fireline
