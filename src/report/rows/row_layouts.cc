#include "report/rows/row_layouts.h"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/format.h>

#include "core/text.h"
#include "report/json_writer.h"
#include "report/rows/cell_text.h"
#include "report/terminal_width.h"

namespace fireline {
namespace {

class JsonLines : public RowLayout {
 public:
  explicit JsonLines(const Type& row) : encoder_(row) {}

  void Add(std::span<const Value> row, std::string& out) override {
    encoder_.AppendObject(row, out);
    out += '\n';
  }

 private:
  JsonEncoder encoder_;
};

class JsonDocument : public RowLayout {
 public:
  explicit JsonDocument(const Type& row) : encoder_(row) {
    for (const Field& column : row.children()) names_.push_back(JsonString(column.name));
  }

  void Begin(std::string& out) override {
    out += fmt::format(R"({{"meta": {}, "data": [)", JsonArray(names_));
  }
  void Add(std::span<const Value> row, std::string& out) override {
    if (rows_++ > 0) out += ", ";
    encoder_.AppendArray(row, out);
  }
  void End(std::string& out) override { out += fmt::format("], \"rows\": {}}}\n", rows_); }

 private:
  JsonEncoder encoder_;
  std::vector<std::string> names_;
  std::int64_t rows_ = 0;
};

/// A format whose cells are plain text, and whose header is a row of names.
class TextLayout : public RowLayout {
 public:
  TextLayout(const Type& row, bool python_booleans)
      : encoder_(row), python_booleans_(python_booleans) {
    for (const Field& column : row.children()) names_.push_back(Value::String(column.name));
  }

  void Begin(std::string& out) override { Add(names_, out); }

 protected:
  void AppendCell(std::span<const Value> row, std::size_t column, std::string& out) const {
    const Value& cell = row[column];
    if (python_booleans_ && cell.type().id() == TypeId::kBoolean && !cell.is_null()) {
      out += cell.boolean() ? "True" : "False";
    } else {
      encoder_.child(column).AppendText(cell, out);
    }
  }

 private:
  JsonEncoder encoder_;
  bool python_booleans_;
  std::vector<Value> names_;
};

/// RFC 4180's quoting. An empty string is quoted too, to tell it from a null.
class DelimitedText : public TextLayout {
 public:
  DelimitedText(const Type& row, bool python_booleans, char delimiter)
      : TextLayout(row, python_booleans), delimiter_(delimiter) {}

  void Add(std::span<const Value> row, std::string& out) override {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (column > 0) out += delimiter_;
      const std::size_t start = out.size();
      AppendCell(row, column, out);
      const std::string_view text = std::string_view(out).substr(start);
      if (row[column].is_null() || !NeedsQuotes(text)) continue;
      out.replace(start, std::string::npos, '"' + ReplaceAll(text, "\"", "\"\"") + '"');
    }
    out += '\n';
  }

 private:
  [[nodiscard]] bool NeedsQuotes(std::string_view text) const {
    return text.empty() || std::ranges::any_of(text, [this](char c) {
             return c == delimiter_ || c == '"' || c == '\n' || c == '\r';
           });
  }

  char delimiter_;
};

/// Holds rows back to find the columns' widths. Once it holds too much it settles on those seen so
/// far, and a wider cell after that only pushes its own line out.
class AlignedText : public TextLayout {
 public:
  AlignedText(const Type& row, bool python_booleans)
      : TextLayout(row, python_booleans), widths_(row.children().size()) {}

  void Add(std::span<const Value> row, std::string& /*out*/) override {
    std::vector<std::string>& cells = held_.emplace_back(row.size());
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::string& text = cells[column];
      AppendCell(row, column, text);
      if (!IsVisibleAscii(text)) text = Printable(text);
      if (is_settled_) continue;
      widths_[column] = std::max(widths_[column], TerminalWidth(text));
      held_bytes_ += sizeof(std::string) + text.size();
    }
    is_settled_ |= held_bytes_ > kMostHeldBytes;
  }

  void End(std::string& /*out*/) override { is_settled_ = true; }

  bool Release(std::string& out) override {
    if (!is_settled_ || held_.empty()) return false;
    for (std::size_t column = 0; column < widths_.size(); ++column) {
      const std::string& text = held_.front()[column];
      out.append(column > 0 ? " | " : "").append(text);
      out.append(widths_[column] - std::min(widths_[column], TerminalWidth(text)), ' ');
    }
    out += '\n';
    held_.pop_front();
    if (!std::exchange(has_rule_, true)) AppendRule(out);
    return true;
  }

 private:
  static constexpr std::size_t kMostHeldBytes = 16 << 20;

  void AppendRule(std::string& out) const {
    for (std::size_t column = 0; column < widths_.size(); ++column) {
      out.append(column > 0 ? "-+-" : "").append(widths_[column], '-');
    }
    out += '\n';
  }

  std::vector<std::size_t> widths_;
  std::deque<std::vector<std::string>> held_;
  std::size_t held_bytes_ = 0;
  bool is_settled_ = false;
  bool has_rule_ = false;
};

}  // namespace

std::unique_ptr<RowLayout> MakeRowLayout(RowStyle style, const Type& row) {
  switch (style.format) {
    case RowFormat::kJsonEachRow:
      return std::make_unique<JsonLines>(row);
    case RowFormat::kJson:
      return std::make_unique<JsonDocument>(row);
    case RowFormat::kCsv:
      return std::make_unique<DelimitedText>(row, style.python_booleans, ',');
    case RowFormat::kTsv:
      return std::make_unique<DelimitedText>(row, style.python_booleans, '\t');
    case RowFormat::kTable:
      return std::make_unique<AlignedText>(row, style.python_booleans);
  }
  std::unreachable();
}

}  // namespace fireline
