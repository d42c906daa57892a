#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engines/local/text/input/text_stream.h"
#include "fireline/error.h"

namespace fireline::text {

/// The longest row, with its line end.
inline constexpr std::size_t kMaxRowBytes = std::size_t{64} << 20;
/// How much of a file is read to find its dialect and to guess its types.
inline constexpr std::size_t kSampleBytes = std::size_t{128} << 10;
/// Bytes after a block's text that may be read, for the sake of vector instructions.
inline constexpr std::size_t kBlockPadding = 64;

/// Whole rows of a file, not yet checked to be UTF-8.
struct Block {
  std::unique_ptr<char[]> memory;
  std::string_view text;  ///< Empty at the end of the file. The file's last line is given an end.
  std::int64_t first_line = 1;
  std::int64_t disk_bytes = 0;
  bool is_last = false;
};

/// Gives the size of the whole rows at the start of a text that begins with a row.
using RowCutter = std::function<std::size_t(std::string_view)>;

/// Cuts a text file into blocks that can be parsed apart. It drops a byte-order mark, and
/// refuses a file that is plainly not text.
class BlockReader {
 public:
  static Result<BlockReader> Open(const std::string& path,
                                  const std::optional<std::string>& encoding, RowCutter cutter);

  /// Skips as many of the next `count` lines as there are.
  Status SkipLines(std::int64_t count);
  /// The rows in about the next `size` bytes, and at least one.
  Result<Block> Next(std::size_t size);

 private:
  BlockReader(std::string path, std::unique_ptr<TextStream> stream, RowCutter cutter);

  /// Reads until `size` bytes are unread, or the file ends.
  Status Fill(std::size_t size);
  /// Reads as much as `cutter` needs to find a row's end, and returns its cut.
  Result<std::size_t> FillToCut(std::size_t size, const RowCutter& cutter);

  std::string path_;
  std::unique_ptr<TextStream> stream_;
  RowCutter cutter_;
  std::unique_ptr<char[]> memory_;
  std::string_view unread_;  ///< Within `memory_`.
  std::int64_t line_ = 1;    ///< Of the start of `unread_`.
  std::int64_t reported_bytes_ = 0;
  bool at_end_ = false;
};

/// Fails, naming the line, unless the block is UTF-8.
Status RequireUtf8(const Block& block, const std::string& path);

}  // namespace fireline::text
