#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engines/local/column/column.h"

namespace fireline {

/// The rows of a batch where a boolean column is true.
class RowSelection {
 public:
  /// Every row.
  explicit RowSelection(std::size_t rows) : count_(rows), rows_(rows) {}
  explicit RowSelection(const Column& predicate);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool all() const { return count_ == rows_; }
  /// Listed on first use, since a count needs no list.
  std::span<const std::uint32_t> Indices();
  Column Apply(const Column& column) { return all() ? column : column.Take(Indices()); }

 private:
  std::size_t count_ = 0;
  std::size_t rows_ = 0;
  Column predicate_;
  std::vector<std::uint32_t> indices_;
};

/// The columns, flat, without the rows where any of them is null.
std::vector<Column> WithoutNulls(std::span<const Column> columns);

}  // namespace fireline
