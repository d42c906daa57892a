#include "engines/local/text/input/lines.h"

#include <algorithm>

namespace fireline::text {

std::int64_t CountLineEnds(std::string_view text) {
  if (text.empty()) return 0;
  // Runs short enough for a one-byte count let the compiler test a whole vector at a time.
  constexpr std::size_t kRun = 240;
  const char* bytes = text.data();
  const std::size_t last = text.size() - 1;
  std::int64_t count = IsLineEnd(bytes[last]) ? 1 : 0;
  for (std::size_t start = 0; start < last; start += kRun) {
    const std::size_t stop = std::min(last, start + kRun);
    std::uint8_t in_run = 0;
    for (std::size_t i = start; i < stop; ++i) {
      in_run += (bytes[i] == '\n') | ((bytes[i] == '\r') & (bytes[i + 1] != '\n'));
    }
    count += in_run;
  }
  return count;
}

std::string_view TakeLine(std::string_view& text) {
  // Looking a window at a time keeps the search for one kind of line end from running through
  // a whole block that has only the other kind.
  constexpr std::size_t kWindow = 512;
  std::size_t size = 0;
  while (size < text.size() && !IsLineEnd(text[size])) {
    std::string_view window = text.substr(size, kWindow);
    window = window.substr(0, window.find('\n'));
    size += window.substr(0, window.find('\r')).size();
  }
  const std::string_view line = text.substr(0, size);
  text.remove_prefix(size);
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::size_t WholeLinesSize(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  while (!text.empty() && !IsLineEnd(text.back())) text.remove_suffix(1);
  return text.size();
}

}  // namespace fireline::text
