#include "report/terminal_width.h"

#include <algorithm>

#include <utf8proc.h>

#include "core/utf8.h"

namespace fireline {

bool IsVisibleAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

std::size_t TerminalWidth(std::string_view text) {
  if (IsVisibleAscii(text)) return text.size();
  std::size_t width = 0;
  while (!text.empty()) {
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(TakeCodePoint(text)));
  }
  return width;
}

}  // namespace fireline
