#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engines/local/table.h"
#include "engines/local/text/text_table.h"

namespace fireline::text {

/// All that a table of text files gave, once its schema had settled. Values are as
/// `Value::ToString` prints them.
struct TextContents {
  using Cells = std::vector<std::string>;

  /// `id bigint`, or `id string as bigint with misfits`.
  std::vector<std::string> schema;
  std::map<std::string, Cells> typed;
  std::map<std::string, Cells> text;
  std::vector<std::int64_t> lines;
  std::string malformation;
  std::vector<std::string> notes;
  int scans = 0;
};

/// Writes each content to a file and reads them all as one table, in both views of every column.
/// The files' folder is left out of messages.
Result<TextContents> ReadTextFiles(const std::vector<std::string>& contents,
                                   const TableOptions& options,
                                   std::size_t block_bytes = kTextBlockBytes);

}  // namespace fireline::text
