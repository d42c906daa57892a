#include "engines/local/scan/row_selection.h"

#include <numeric>
#include <utility>

namespace fireline {

RowSelection::RowSelection(const Column& predicate)
    : rows_(predicate.rows), predicate_(predicate.Flat()) {
  const std::uint8_t* values = predicate_.Values<std::uint8_t>().data();
  const std::uint8_t* valid = predicate_.valid ? predicate_.valid.get() : values;
  std::uint32_t count = 0;
  for (std::size_t row = 0; row < predicate.rows; ++row) count += values[row] & valid[row];
  count_ = count;
}

std::span<const std::uint32_t> RowSelection::Indices() {
  if (indices_.size() == count_) return indices_;
  // One to spare, as each row is written before it is known to be kept.
  indices_.resize(count_ + 1);
  if (all()) {
    std::iota(indices_.begin(), indices_.end(), 0);
  } else {
    const std::uint8_t* values = predicate_.Values<std::uint8_t>().data();
    const std::uint8_t* valid = predicate_.valid ? predicate_.valid.get() : values;
    std::uint32_t* next = indices_.data();
    for (std::uint32_t row = 0, rows = rows_; row < rows; ++row) {
      *next = row;
      next += values[row] & valid[row];
    }
  }
  indices_.pop_back();
  return indices_;
}

std::vector<Column> WithoutNulls(std::span<const Column> columns) {
  std::vector<Column> kept;
  kept.reserve(columns.size());
  for (const Column& column : columns) kept.push_back(column.Flat());
  for (Column& nullable : kept) {
    if (!nullable.valid) continue;
    RowSelection present(
        Column{TypeId::kBoolean, nullable.rows, std::exchange(nullable.valid, nullptr)});
    for (Column& column : kept) column = present.Apply(column);
  }
  return kept;
}

}  // namespace fireline
