#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engines/local/eval/evaluator.h"
#include "engines/local/local_source.h"
#include "engines/marked_rows.h"

namespace fireline {

/// A flag for each row of a scan.
struct RowFlags {
  std::vector<bool> flags;
  std::vector<std::size_t> chunk_starts;
};

/// True for the rows that pass the measure's filter and, if it has arguments, whose key is among
/// `keys` (for key counts) or is not (for a lookup). If `rows` is set, true for just those.
struct LocalMark {
  Measure measure;
  std::shared_ptr<const KeyIndex> keys;
  std::shared_ptr<const RowFlags> rows;
};

/// A source's table with its marks and origins as more columns, each computed only when it is read.
/// Its scans leave the source's schema as it is. The source must outlive it.
class MarkedTable final : public Table {
 public:
  static Result<std::unique_ptr<MarkedTable>> Make(LocalSource& source,
                                                   std::vector<LocalMark> marks);

  [[nodiscard]] const Schema& schema() const override { return schema_; }
  [[nodiscard]] SourceFindings Findings() const override { return source_.table->Findings(); }
  Result<ArrowType> StoredType(std::size_t column) override;
  std::unique_ptr<TableScan> StartScan(std::vector<std::size_t> files) override;

  [[nodiscard]] const RowOrigin& origin() const { return origin_; }
  /// Call it before a scan that reads `origin().row`. It reads the files that state no row counts.
  Status CountRows();

 private:
  class MarkedChunk;
  class MarkedScan;

  struct CompiledMark {
    LocalMark mark;
    std::optional<Program::Slot> filter;
    std::vector<Program::Slot> key;
    std::vector<ColumnRequest> inputs;
  };

  explicit MarkedTable(LocalSource& source) : source_(source), schema_(source.schema()) {}
  Status Add(LocalMark mark);

  LocalSource& source_;
  Schema schema_;
  std::size_t own_columns_ = schema_.columns.size();
  RowOrigin origin_;
  Program program_;
  std::vector<CompiledMark> marks_;
  std::vector<std::int64_t> rows_by_chunk_;
};

}  // namespace fireline
