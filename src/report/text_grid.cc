#include "report/text_grid.h"

#include <algorithm>

#include "report/terminal_width.h"

namespace fireline {
namespace {

std::size_t VisibleWidth(std::string text) {
  for (std::size_t code = 0; (code = text.find('\x1b', code)) != std::string::npos;)
    text.erase(code, text.find('m', code) - code + 1);
  return TerminalWidth(text);
}

}  // namespace

std::string TextGrid::ToString(const Painter& paint) const {
  std::vector<std::size_t> widths(columns_.size());
  std::vector<std::string> titles;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    for (const auto& row : rows_) widths[i] = std::max(widths[i], VisibleWidth(row[i]));
    if (widths[i] > 0) widths[i] = std::max(widths[i], columns_[i].title.size());
    titles.push_back(columns_[i].title);
  }
  const auto line_of = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - VisibleWidth(cells[i]), ' ');
      line += "  " + (columns_[i].right_aligned ? padding + cells[i] : cells[i] + padding);
    }
    return line.erase(line.find_last_not_of(' ') + 1);
  };
  std::string out = line_of(titles);
  if (!out.empty()) out = paint.Faint(out) + '\n';
  for (const auto& row : rows_) out += line_of(row) + '\n';
  return out;
}

}  // namespace fireline
