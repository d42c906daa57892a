#include "engines/local/text/csv/delimited_format.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "engines/local/text/csv/file_layouts.h"
#include "engines/local/text/csv/tokenizer.h"
#include "engines/local/text/input/lines.h"
#include "engines/text_pins.h"
#include "metrics/bytes/bytes.h"

namespace fireline::text {
namespace {

std::optional<Incident> FaultOf(const Record& record, const Layout& layout) {
  if (record.has_unclosed_quote) return Incident::kUnclosedQuote;
  const std::size_t width = layout.names.size();
  if (record.cells.size() == width) return std::nullopt;
  if (record.cells.size() < width) return Incident::kShortRow;
  const bool is_padding = record.cells.size() <= layout.padded_width &&
                          std::ranges::all_of(record.cells.subspan(width),
                                              [](const Cell& cell) { return cell.text().empty(); });
  return is_padding ? std::nullopt : std::optional(Incident::kLongRow);
}

bool LooksLikeTotals(const Record& record) {
  std::string_view label = record.cells.front().text();
  if (label.size() < 5 || label.size() > 12 || IsDigit(label.front())) return false;
  if (label.ends_with(':')) label.remove_suffix(1);
  if ((label.back() | 0x20) == 's') label.remove_suffix(1);
  return (label.back() | 0x20) == 'l' &&
         (EqualsIgnoreCase(label, "total") || EqualsIgnoreCase(label, "subtotal") ||
          EqualsIgnoreCase(label, "grand total"));
}

/// As where files were joined with `cat`. One column is too little to tell.
bool RepeatsHeader(const Record& record, const Layout& layout) {
  return layout.has_header && record.cells.size() > 1 &&
         std::ranges::equal(record.cells, layout.names, {}, &Cell::text);
}

/// As where a cell starts with a stray quote, and one of a later row ends in another: `12"`.
bool SwallowsRows(const Record& record, const Layout& layout) {
  const auto delimiters = std::ssize(layout.names) - 1;
  int lines = 0;
  for (std::string_view rest = record.text; !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    if (line.empty()) continue;
    if (std::ranges::count(line, layout.dialect.delimiter) < delimiters) return false;
    ++lines;
  }
  return lines > 1 && delimiters > 0;
}

class DelimitedFormat final : public TextFormat {
 public:
  DelimitedFormat(std::vector<std::string> paths, ReadOptions given, std::vector<Layout> layouts)
      : paths_(std::move(paths)), given_(std::move(given)), layouts_(std::move(layouts)) {
    for (std::size_t file = 0; file < layouts_.size(); ++file) MatchColumns(file);
    PinTextColumns(given_, columns_);
  }

  [[nodiscard]] const std::vector<std::string>& paths() const override { return paths_; }

  [[nodiscard]] ReadOptions read() const override {
    const auto first =
        std::ranges::find_if(layouts_, [](const Layout& layout) { return !layout.names.empty(); });
    ReadOptions read = given_;
    if (first == layouts_.end()) return read;
    read.delimiter = first->dialect.delimiter;
    read.quote = first->dialect.quote;
    read.header = first->has_header;
    read.skip = given_.skip.value_or(static_cast<int>(first->table_line - 1));
    return read;
  }

  [[nodiscard]] std::optional<std::vector<std::string>> ListedColumns() const override {
    return columns_;
  }

  [[nodiscard]] std::vector<std::size_t> FilesToSample() const override { return sampled_files_; }

  [[nodiscard]] std::string HowRead(std::size_t file) const override {
    return Seal(read(), layouts_[file]);
  }

  Result<BlockReader> OpenRows(std::size_t file, IncidentLog& log) const override {
    const Layout& layout = layouts_[file];
    for (const std::int64_t line : layout.title_lines) log.Add(Incident::kTitleLine, {file, line});
    const Place top{file, layout.table_line};
    if (!layout.has_header && !given_.header) log.Add(Incident::kNoHeader, top);
    if (layout.repeated_name) log.Add(Incident::kRepeatedName, top, Quoted(*layout.repeated_name));
    if (layout.header_has_unclosed_quote) log.Add(Incident::kUnclosedQuote, top);

    const auto cutter = [&layout](std::string_view text) {
      return WholeRowsSize(text, layout.dialect);
    };
    BlockReader reader = FIRELINE_TRY(BlockReader::Open(paths_[file], given_.encoding, cutter));
    FIRELINE_TRY(reader.SkipLines(layout.first_row_line - 1));
    return reader;
  }

  Status SplitRows(const Block& block, std::size_t file, const ColumnFilter& wanted,
                   IncidentLog& log, const CellSink& sink) const override {
    const Layout& layout = layouts_[file];
    std::vector<NamedCells> columns;
    std::vector<std::size_t> positions;
    for (std::size_t position = 0; position < layout.names.size(); ++position) {
      if (!wanted(layout.names[position])) continue;
      columns.push_back({layout.names[position]});
      positions.push_back(position);
    }
    // Counting all the file's columns keeps the batches the same whichever are wanted.
    const std::size_t batch_rows = std::min(kBatchRows, kMaxBatchCells / (layout.names.size() + 1));

    Tokenizer tokenizer(block, layout.dialect);
    TextRows rows;
    while (!tokenizer.AtEnd()) {
      const Record record = tokenizer.Next();
      const Place place{file, record.line};
      if (record.IsEmpty()) {
        log.Add(Incident::kEmptyRow, place);
      } else {
        const std::optional<Incident> fault = FaultOf(record, layout);
        if (fault) log.Add(*fault, place);
        if (LooksLikeTotals(record)) log.Add(Incident::kTotalsRow, place);
        if (RepeatsHeader(record, layout)) log.Add(Incident::kRepeatedHeader, place);
        if (tokenizer.line() > record.line + 1 && SwallowsRows(record, layout))
          log.Add(Incident::kSwallowedRows, place);
        rows.Add(record.line, record.text, fault);
        for (std::size_t i = 0; i < positions.size(); ++i) {
          const bool is_present = positions[i] < record.cells.size();
          columns[i].cells.push_back(is_present ? record.cells[positions[i]] : Cell());
        }
      }
      if (rows.lines.size() == batch_rows || (tokenizer.AtEnd() && !rows.lines.empty())) {
        FIRELINE_TRY(sink(rows, columns));
        rows.Clear();
        for (NamedCells& column : columns) column.cells.clear();
      }
    }
    return {};
  }

 private:
  /// Adds a file's columns to the table's. As in Spark, `ID` in one file is `id` in another.
  void MatchColumns(std::size_t file) {
    Layout& layout = layouts_[file];
    std::unordered_set<std::string> own(layout.names.begin(), layout.names.end());
    bool has_news = false;
    for (std::string& name : layout.names) {
      if (!is_sampled_.contains(name)) {
        const std::string& known = by_lower_case_.try_emplace(AsciiLower(name), name).first->second;
        if (own.insert(known).second) name = known;
      }
      const auto [entry, is_new] = is_sampled_.try_emplace(name, false);
      if (is_new) columns_.push_back(name);
      if (layout.sampled_rows > 1 || !layout.has_header) {
        has_news |= !std::exchange(entry->second, true);
      }
    }
    if (has_news) sampled_files_.push_back(file);
  }

  std::vector<std::string> paths_;
  ReadOptions given_;
  std::vector<Layout> layouts_;
  std::vector<std::string> columns_;
  std::vector<std::size_t> sampled_files_;  ///< For each column, the first file with rows of it.
  std::unordered_map<std::string, bool> is_sampled_;
  std::unordered_map<std::string, std::string> by_lower_case_;
};

}  // namespace

Result<std::unique_ptr<TextFormat>> OpenDelimitedFormat(std::vector<std::string> paths,
                                                        const TableOptions& options) {
  ReadOptions read = options.read;
  if (!read.format) read.format = "csv";
  if (!read.nulls) read.nulls = {"NA", "N/A", "NULL", "\\N"};
  std::vector<Layout> layouts = FIRELINE_TRY(FindFileLayouts(paths, read, options));
  auto format =
      std::make_unique<DelimitedFormat>(std::move(paths), std::move(read), std::move(layouts));
  if (format->ListedColumns()->size() > kMaxTextColumns) return TooManyColumns();
  return format;
}

}  // namespace fireline::text
