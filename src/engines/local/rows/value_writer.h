#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engines/local/rows/parquet_part.h"
#include "fireline/value.h"

namespace fireline {

/// Writes rows of values to a folder, which appears on `Finish` unless a write has failed.
class ValueWriter {
 public:
  static Result<std::unique_ptr<ValueWriter>> Open(const std::string& folder,
                                                   std::vector<Field> columns, bool overwrite);

  /// A row of the wrong types is refused, and spoils no other.
  Status Add(std::span<const Value> row);
  Status Finish();

 private:
  ValueWriter(std::unique_ptr<StagedFolder> folder, std::vector<Field> columns,
              const std::shared_ptr<arrow::Schema>& schema);
  Status Flush();

  std::unique_ptr<StagedFolder> folder_;
  std::vector<Field> columns_;
  std::shared_ptr<arrow::Schema> schema_;
  ParquetPart part_;
  std::vector<std::vector<Value>> pending_;  ///< For each column.
  Status status_;
};

}  // namespace fireline
