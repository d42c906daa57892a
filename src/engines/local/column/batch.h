#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/schema.h"
#include "engines/local/column/column.h"

namespace fireline {

/// Small enough that a batch's columns stay in the processor's cache between measures.
inline constexpr std::size_t kBatchRows = 4096;

/// One view of one column of a schema.
struct ColumnRequest {
  std::size_t column = 0;
  CellView view = CellView::kTyped;
  /// For a column that has a `Table::StoredType`. Its `data` is then an `arrow::Array`, unless the
  /// file lacks it.
  bool as_stored = false;

  bool operator==(const ColumnRequest&) const = default;
};

/// A row of a text file as it is written.
struct RowText {
  std::string_view text;
  std::string_view fault;  ///< Empty, or why the row is malformed: `has too few cells`.
};

/// Between 1 and `kBatchRows` consecutive rows.
struct Batch {
  std::size_t rows = 0;
  std::vector<Column> columns;  ///< One for each request, in order.
  /// For a text file, the line on which each row starts, from 1. Otherwise empty.
  std::span<const std::int64_t> lines;
  std::span<const RowText> texts;  ///< The same.
};

}  // namespace fireline
