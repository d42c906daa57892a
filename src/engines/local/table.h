#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/schema.h"
#include "engines/findings.h"
#include "engines/local/column/batch.h"
#include "fireline/error.h"

namespace arrow {
class DataType;
}  // namespace arrow

namespace fireline {

class FileMemory;

using ArrowType = std::shared_ptr<arrow::DataType>;

/// What a file's metadata proves about one column of one chunk. What it does not prove is absent.
struct ColumnFacts {
  std::optional<std::int64_t> nulls;
  /// Exact extremes of the values that are not null, in the column's type and Spark's order.
  std::optional<Value> min;
  std::optional<Value> max;
};

/// A run of rows from one file: the unit of parallel work. Where chunks begin and end depends
/// on the files alone, never on the number of threads. One thread uses a chunk at a time, and
/// reads it once; but one that knows its `rows` may be read by any number of threads.
class Chunk {
 public:
  using BatchSink = std::function<Status(const Batch&)>;

  virtual ~Chunk() = default;

  /// The index of its file among those that the table was opened with.
  [[nodiscard]] virtual std::size_t file() const = 0;
  /// Its share of the file's size on disk, for showing progress and sharing out threads.
  [[nodiscard]] virtual std::int64_t bytes() const = 0;
  /// The number of rows, if that is known without reading them.
  [[nodiscard]] virtual std::optional<std::int64_t> rows() const { return std::nullopt; }
  [[nodiscard]] virtual ColumnFacts Facts(std::size_t /*column*/) const { return {}; }

  /// Hands the rows to `sink` in order, and stops at its first error. A batch is valid during
  /// the call alone. `requests` has no repeats, and may be empty.
  /// A chunk that knows its `rows` may be read by several threads at once.
  virtual Status Read(std::span<const ColumnRequest> requests, const BatchSink& sink) = 0;
};

/// One pass over some of a table's files. It must outlive its chunks.
class TableScan {
 public:
  virtual ~TableScan() = default;

  /// Whether the table remembers all that reading these columns of a file shows beside the rows,
  /// such as its faults. If not, every chunk of the file must be read for them. Call it before
  /// `Next`, on a table that has a memory.
  virtual bool Recall(std::size_t /*file*/, std::span<const ColumnRequest> /*requests*/) {
    return false;
  }
  /// Leaves out the chunks of a file that was recalled, and does not open it.
  virtual void Skip(std::size_t /*file*/) {}

  /// The next chunk in file order, or null after the last. Callers take turns, so leave what
  /// work can wait to `Chunk::Read`.
  virtual Result<std::unique_ptr<Chunk>> Next() = 0;

  /// To be called once, when every chunk has been read; a scan that is given up early has no
  /// effect on its table. A table that infers types from a sample revises its schema here if the
  /// scan proved it wrong: the caller sees the change, discards its results, and scans again.
  /// Revised types are final for those files, and new columns come after the known ones.
  virtual Status Finish() { return {}; }
};

/// Files of one format, read as one table. Columns are matched by name, and are null in the
/// files that lack them.
class Table {
 public:
  virtual ~Table() = default;

  [[nodiscard]] virtual const Schema& schema() const = 0;
  /// How the files were read and what is wrong with them, as of the latest finished scan.
  [[nodiscard]] virtual SourceFindings Findings() const = 0;
  /// All that decides a file's cells besides its bytes, the given options and the schema: what
  /// the reader took from the other files.
  [[nodiscard]] virtual std::string HowRead(std::size_t /*file*/) const { return {}; }
  /// The type in which all the files that have a column store it; null if there is no such one
  /// type.
  virtual Result<ArrowType> StoredType(std::size_t /*column*/) { return nullptr; }
  /// `files` are indices, in rising order.
  virtual std::unique_ptr<TableScan> StartScan(std::vector<std::size_t> files) = 0;
};

/// What every format's `Open…` function takes besides the paths.
struct TableOptions {
  ReadOptions read;
  int threads = 1;
  /// False under `--examples 0`: no note, fault or error may then quote a cell.
  bool show_cells = true;
  /// If set, a file is not opened for what earlier runs found in it.
  FileMemory* memory = nullptr;
};

}  // namespace fireline
