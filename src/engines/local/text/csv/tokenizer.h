#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engines/local/column/text_arena.h"
#include "engines/local/text/cells/cell.h"
#include "engines/local/text/csv/dialect.h"
#include "engines/local/text/input/block_reader.h"

namespace fireline::text {

struct Record {
  /// At least one, without the blanks around them. The list lasts until the next record is read,
  /// and its text as long as the tokenizer and the block.
  std::span<const Cell> cells;
  std::string_view text;  ///< As it is written, without its line end.
  std::int64_t line = 0;
  bool has_unclosed_quote = false;

  /// A blank line, or the bare delimiters that a spreadsheet leaves. A lone `""` is a value.
  [[nodiscard]] bool IsEmpty() const;
};

/// Splits a block into records, and those into cells.
class Tokenizer {
 public:
  /// Cells past this many in one record are passed over.
  static constexpr std::size_t kMaxCells = std::size_t{1} << 16;

  Tokenizer(const Block& block, Dialect dialect);

  [[nodiscard]] bool AtEnd() const { return next_ == end_; }
  /// The line on which the next record starts.
  [[nodiscard]] std::int64_t line() const { return line_; }
  Record Next();

 private:
  /// The next delimiter, CR or LF not yet taken, within quotes or not.
  const char* TakeSeparator();
  /// Reads a cell that starts with a quote or a blank, and returns the separator that ends it.
  const char* ReadUnusualCell(const char* start, Cell& cell, Record& record);
  std::string_view Unescape(std::string_view text, bool backslash);

  Dialect dialect_;
  const char* next_;
  const char* end_;
  std::int64_t line_;
  const char* window_;        ///< The 64 bytes that `separators_` describes.
  std::uint64_t separators_;  ///< A bit for each separator in the window that is not yet taken.
  std::vector<Cell> cells_;
  TextArena unescaped_;
};

}  // namespace fireline::text
