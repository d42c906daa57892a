#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engines/local/table.h"

namespace fireline {

/// A run of a file's rows that can be read on its own.
struct Segment {
  std::int64_t bytes = 0;
  std::optional<std::int64_t> rows;
};

/// A field to read, by its index in the file, and what reading it lost.
struct FieldRead {
  std::size_t field = 0;
  bool as_stored = false;  ///< As in `ColumnRequest`.
  bool nanoseconds_cut = false;
};

class SegmentReader {
 public:
  virtual ~SegmentReader() = default;

  /// The next rows, in the file's own types, valid until the next call. No rows mark the end.
  virtual Result<Batch> Next() = 0;
};

/// A file that declares its own types. It holds no descriptor between reads, and any number of
/// threads may use it. Its methods and its readers' may throw what their library throws, and
/// leave it to `MergedTable` to name the file in errors.
class ColumnarFile {
 public:
  virtual ~ColumnarFile() = default;

  [[nodiscard]] virtual const std::vector<Field>& fields() const = 0;
  [[nodiscard]] virtual ArrowType StoredType(std::size_t field) const = 0;
  [[nodiscard]] virtual const std::vector<Segment>& segments() const = 0;
  [[nodiscard]] virtual ColumnFacts Facts(std::size_t /*segment*/, std::size_t /*field*/) const {
    return {};
  }
  /// `reads` must outlive the reader.
  [[nodiscard]] virtual Result<std::unique_ptr<SegmentReader>> Open(
      std::size_t segment, std::span<FieldRead> reads) const = 0;
};

}  // namespace fireline
