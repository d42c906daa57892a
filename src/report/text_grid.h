#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/painter.h"

namespace fireline {

/// Cells in aligned columns, indented, under faint titles. A column with no text is left out.
class TextGrid {
 public:
  struct Column {
    std::string title;
    bool right_aligned = false;
  };

  explicit TextGrid(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// Each cell is one line, and may be painted.
  void Add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  [[nodiscard]] std::string ToString(const Painter& paint) const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace fireline
