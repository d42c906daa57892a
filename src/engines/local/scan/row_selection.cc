#include "engines/local/scan/row_selection.h"

#include <array>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

namespace fireline {
namespace {

struct EightRows {
  std::array<std::uint32_t, 8> offsets{};
  std::uint32_t count = 0;
};

/// The places of the bits that are set in each byte.
constexpr auto kEightRows = [] {
  std::array<EightRows, 256> table;
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned bit = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) table[byte].offsets[table[byte].count++] = bit;
    }
  }
  return table;
}();

/// Eight bytes of 0 or 1, as the bits of one.
std::size_t BitsOfFlags(const std::uint8_t* flags) {
  std::uint64_t word = 0;
  std::memcpy(&word, flags, sizeof word);
  return word * 0x0102040810204080 >> 56;
}

/// Flat. Where the dictionary is the shorter, its nulls become false first, to spare each row a
/// look-up.
Column FlagsByCode(const Column& predicate) {
  Column entries = *predicate.dictionary;
  if (entries.valid && entries.rows < predicate.rows) {
    const Column given = std::exchange(entries, Column::Allocate(TypeId::kBoolean, entries.rows));
    std::ranges::transform(given.Values<std::uint8_t>(), std::span(given.valid.get(), given.rows),
                           entries.MutableValues<std::uint8_t>().begin(), std::bit_and());
  }
  return entries.Take(predicate.Codes());
}

}  // namespace

RowSelection::RowSelection(const Column& predicate)
    : rows_(predicate.rows), predicate_(predicate.dictionary ? FlagsByCode(predicate) : predicate) {
  const std::uint8_t* values = predicate_.Values<std::uint8_t>().data();
  const std::uint8_t* valid = predicate_.valid ? predicate_.valid.get() : values;
  std::uint32_t count = 0;
  for (std::size_t row = 0; row < predicate.rows; ++row) count += values[row] & valid[row];
  count_ = count;
}

std::span<const std::uint32_t> RowSelection::Indices() {
  if (indices_.size() == count_) return indices_;
  // Eight to spare, as rows are written before they are known to be kept.
  indices_.resize(count_ + 8);
  if (all()) {
    std::iota(indices_.begin(), indices_.end(), 0);
  } else {
    const std::uint8_t* values = predicate_.Values<std::uint8_t>().data();
    const std::uint8_t* valid = predicate_.valid ? predicate_.valid.get() : values;
    std::uint32_t* next = indices_.data();
    std::uint32_t row = 0;
    for (const std::uint32_t rows = rows_; row + 8 <= rows; row += 8) {
      const EightRows& kept = kEightRows[BitsOfFlags(values + row) & BitsOfFlags(valid + row)];
      const std::array<std::uint32_t, 8> offsets = kept.offsets;
      for (std::size_t i = 0; i < offsets.size(); ++i) next[i] = row + offsets[i];
      next += kept.count;
    }
    for (; row < rows_; ++row) {
      *next = row;
      next += values[row] & valid[row];
    }
  }
  indices_.resize(count_);
  return indices_;
}

std::vector<Column> WithoutNulls(std::span<const Column> columns) {
  std::vector<Column> kept;
  kept.reserve(columns.size());
  for (const Column& column : columns) kept.push_back(column.Flat());
  for (Column& nullable : kept) {
    if (!nullable.valid) continue;
    Column flags{TypeId::kBoolean, nullable.rows, std::exchange(nullable.valid, nullptr)};
    // A null flag is not selected either, so one pass serves a pair.
    flags.valid = std::exchange(kept.back().valid, nullptr);
    RowSelection present(flags);
    for (Column& column : kept) column = present.Apply(column);
  }
  return kept;
}

}  // namespace fireline
