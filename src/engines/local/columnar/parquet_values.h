#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <arrow/type_fwd.h>
#include <parquet/types.h>

#include "engines/local/column/column.h"

namespace parquet {
class ColumnDescriptor;
}

namespace fireline {

/// A flat column of a Parquet file, and what its values mean.
struct ParquetLeaf {
  const parquet::ColumnDescriptor* descriptor = nullptr;
  Type type;
  arrow::TimeUnit::type unit = arrow::TimeUnit::MICRO;  ///< Of a timestamp.
};

/// Decodes the values of a page that is not dictionary-encoded, straight into our storage.
class ValueDecoder {
 public:
  /// Whether there is a decoder for the leaf. The rest are rare, and are read through Arrow.
  static bool Supports(const ParquetLeaf& leaf);
  /// Sets `nanoseconds_cut` when it meets a time that microseconds cannot hold.
  static std::unique_ptr<ValueDecoder> Make(const ParquetLeaf& leaf, bool& nanoseconds_cut);

  virtual ~ValueDecoder() = default;

  /// Turns to a page of at most `count` values.
  virtual void Start(parquet::Encoding::type encoding, int count,
                     std::span<const std::uint8_t> bytes) = 0;
  /// Writes the next `count` values from `column`'s row `first` on, or returns false if the page
  /// has fewer. Text is valid until the next call, and no longer than the page.
  [[nodiscard]] virtual bool Decode(Column& column, std::size_t first, std::size_t count) = 0;
};

}  // namespace fireline
