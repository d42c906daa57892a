#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engines/local/text/cells/cell_rules.h"
#include "engines/local/text/csv/dialect.h"
#include "engines/local/text/input/block_reader.h"

namespace fireline::text {

/// Where a file's table starts, and what its columns are called.
struct Layout {
  Dialect dialect;
  std::vector<std::string> names;  ///< Unique. None if the file has no rows and no header.
  /// How many cells a row may have, if those past the names are empty: trailing delimiters.
  std::size_t padded_width = 0;
  bool has_header = true;
  std::int64_t table_line = 1;      ///< Of the header, or else of the first row.
  std::int64_t first_row_line = 1;  ///< Of the first line below the header.
  std::vector<std::int64_t> title_lines;
  std::optional<std::string> repeated_name;
  bool header_has_unclosed_quote = false;

  /// How well the dialect suits the sample.
  std::size_t sampled_rows = 0;
  std::size_t ragged_rows = 0;
  std::size_t unclosed_quotes = 0;
  double share_of_words = 0;  ///< A wrong delimiter turns numbers and dates into words.

  static void Fields(auto& self, auto& visit) {
    auto& [syntax, columns, width, header, top, first_row, titles, repeated, open_quote, sampled,
           ragged, unclosed, words] = self;
    auto& [delimiter, quote, prefers_backslash] = syntax;
    visit(delimiter, quote, prefers_backslash, columns, width, header, top, first_row, titles,
          repeated, open_quote, sampled, ragged, unclosed, words);
  }
};

/// Reads the layout off the start of a file. The first row is the header unless the rows below
/// show it to be a title, or values like their own. The options `skip` and `header` overrule.
Layout FindLayout(const Block& sample, Dialect dialect, const CellRules& rules);

}  // namespace fireline::text
