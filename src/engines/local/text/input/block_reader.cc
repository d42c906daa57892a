#include "engines/local/text/input/block_reader.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/utf8.h"
#include "engines/local/text/input/lines.h"

namespace fireline::text {
namespace {

constexpr std::size_t kOpeningBytes = 64;

Status RequireText(std::string_view opening, const std::string& path) {
  if (opening.starts_with("PK\x03\x04") || opening.starts_with("\xd0\xcf\x11\xe0")) {
    return SourceError("{} is a workbook or a zip archive, not text; export it as CSV", path);
  }
  const bool is_bzip2 = opening.starts_with("BZh") && opening.contains("1AY&SY");
  if (is_bzip2 || opening.starts_with("\3757zXZ")) {
    return SourceError("{} is compressed with {}; unpack it, or use gzip or zstd", path,
                       is_bzip2 ? "bzip2" : "xz");
  }
  if (TakeLine(opening).contains('\0')) {
    return SourceError(
        "{}, line 1: the file is binary, or not UTF-8 text; if it is text, name its encoding, as "
        "in --encoding UTF-16",
        path);
  }
  return {};
}

/// A copy of `text` with room to grow to `size` bytes, a line end and the padding.
std::unique_ptr<char[]> CopyWithRoom(std::string_view text, std::size_t size) {
  auto memory = std::make_unique_for_overwrite<char[]>(size + 1 + kBlockPadding);
  text.copy(memory.get(), text.size());
  std::fill_n(memory.get() + text.size(), kBlockPadding, ' ');
  return memory;
}

}  // namespace

BlockReader::BlockReader(std::string path, std::unique_ptr<TextStream> stream, RowCutter cutter)
    : path_(std::move(path)), stream_(std::move(stream)), cutter_(std::move(cutter)) {}

Result<BlockReader> BlockReader::Open(const std::string& path,
                                      const std::optional<std::string>& encoding,
                                      RowCutter cutter) {
  BlockReader reader(path, FIRELINE_TRY(TextStream::Open(path, encoding)), std::move(cutter));
  FIRELINE_TRY(reader.Fill(kOpeningBytes));
  FIRELINE_TRY(RequireText(reader.unread_, path));
  if (reader.unread_.starts_with(kByteOrderMark)) {
    reader.unread_.remove_prefix(kByteOrderMark.size());
  }
  return reader;
}

Status BlockReader::Fill(std::size_t size) {
  if (at_end_ || unread_.size() >= size) return {};
  memory_ = CopyWithRoom(unread_, size);
  char* text = memory_.get();
  std::size_t filled = unread_.size();
  while (filled < size && !at_end_) {
    const Result<std::size_t> added = stream_->Read({text + filled, size - filled});
    if (!added) {
      const std::int64_t line = line_ + CountLineEnds({text, filled});
      return SourceError("{}, line {}: {}", path_, line, added.error().message);
    }
    filled += *added;
    at_end_ = *added == 0;
  }
  if (at_end_ && filled > 0 && text[filled - 1] == '\x1a')
    --filled;  // As Windows' `copy` ends a file.
  if (at_end_ && filled > 0 && !IsLineEnd(text[filled - 1])) text[filled++] = '\n';
  std::fill_n(text + filled, kBlockPadding, ' ');
  unread_ = {text, filled};
  return {};
}

Result<std::size_t> BlockReader::FillToCut(std::size_t size, const RowCutter& cutter) {
  for (;; size = std::min(2 * size, kMaxRowBytes)) {
    FIRELINE_TRY(Fill(size));
    if (at_end_ && unread_.size() <= size) return unread_.size();
    if (const std::size_t cut = cutter(unread_.substr(0, size)); cut > 0) return cut;
    if (size >= kMaxRowBytes) break;
  }
  // Lines with no end of a row among them follow a quote or a bracket that was never closed,
  // which the parser reports.
  if (const std::size_t cut = WholeLinesSize(unread_); cut > 0) return cut;
  return SourceError("{}, line {}: the line is longer than the limit of {} MiB", path_, line_,
                     kMaxRowBytes >> 20);
}

Status BlockReader::SkipLines(std::int64_t count) {
  while (count > 0) {
    const std::size_t cut = FIRELINE_TRY(FillToCut(kSampleBytes, WholeLinesSize));
    if (cut == 0) break;
    std::string_view lines = unread_.substr(0, cut);
    for (; count > 0 && !lines.empty(); --count, ++line_) TakeLine(lines);
    unread_.remove_prefix(cut - lines.size());
  }
  return {};
}

Result<Block> BlockReader::Next(std::size_t size) {
  const std::size_t cut = FIRELINE_TRY(FillToCut(size, cutter_));
  const std::int64_t position = stream_->position();
  Block block{.memory = std::move(memory_),
              .text = unread_.substr(0, cut),
              .first_line = line_,
              .disk_bytes = position - std::exchange(reported_bytes_, position),
              .is_last = at_end_ && cut == unread_.size()};
  line_ += CountLineEnds(block.text);

  const std::string_view rest = unread_.substr(cut);
  memory_ = CopyWithRoom(rest, rest.size());
  unread_ = {memory_.get(), rest.size()};
  return block;
}

Status RequireUtf8(const Block& block, const std::string& path) {
  if (IsUtf8(block.text)) return {};
  std::int64_t line = block.first_line;
  for (std::string_view rest = block.text; IsUtf8(TakeLine(rest));) ++line;
  return SourceError(
      "{}, line {}: the text is not UTF-8; name its encoding, as in --encoding windows-1252 or "
      "--encoding UTF-16",
      path, line);
}

}  // namespace fireline::text
