#include "engines/local/text/csv/layout.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include <fmt/format.h>

#include "core/text.h"
#include "engines/local/text/cells/cell_parser.h"
#include "engines/local/text/csv/tokenizer.h"

namespace fireline::text {
namespace {

constexpr std::size_t kSampledRows = 1000;
constexpr std::size_t kMaxTitleRows = 40;
/// How many rows below a row are asked whether it is a header.
constexpr std::size_t kWitnessRows = 20;

struct SampleRow {
  std::vector<Cell> cells;
  std::int64_t line = 0;
  std::int64_t next_line = 0;
  std::size_t filled = 0;  ///< How many cells are not empty.
  std::size_t extent = 0;  ///< How many cells there are up to the last of those.
  bool has_unclosed_quote = false;
};

using SampleRows = std::span<const SampleRow>;

/// The rows that are not empty.
std::vector<SampleRow> ReadSampleRows(Tokenizer& tokenizer) {
  std::vector<SampleRow> rows;
  while (!tokenizer.AtEnd() && rows.size() < kSampledRows) {
    const Record record = tokenizer.Next();
    if (record.IsEmpty()) continue;
    SampleRow& row = rows.emplace_back(std::vector(record.cells.begin(), record.cells.end()),
                                       record.line, tokenizer.line());
    row.has_unclosed_quote = record.has_unclosed_quote;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (row.cells[i].text().empty()) continue;
      ++row.filled;
      row.extent = i + 1;
    }
  }
  return rows;
}

/// Tells a row of names from a row of values, by the rows below it.
class HeaderJudge {
 public:
  explicit HeaderJudge(const CellRules& rules) : parser_(rules, std::nullopt) {}

  struct Evidence {
    bool of_names = false;   ///< A word stands above numbers, dates or booleans.
    bool of_values = false;  ///< A number, date or boolean stands above its like, or alone.
  };

  [[nodiscard]] Evidence Weigh(SampleRows rows) const {
    const SampleRows below = rows.subspan(1, std::min(rows.size() - 1, kWitnessRows));
    Evidence evidence;
    for (std::size_t column = 0; column < rows.front().cells.size(); ++column) {
      const Look top = LookOf(rows.front().cells[column]);
      if (top == Look::kNull) continue;
      std::size_t values = 0;
      std::size_t words = 0;
      std::size_t alike = 0;
      for (const SampleRow& row : below) {
        const Look look = column < row.cells.size() ? LookOf(row.cells[column]) : Look::kNull;
        values += look != Look::kNull ? 1 : 0;
        words += look == Look::kWord ? 1 : 0;
        alike += look == top || (top == Look::kNumber && look == Look::kYear) ? 1 : 0;
      }
      if (top == Look::kWord) {
        evidence.of_names |= 2 * words < values;
      } else {
        evidence.of_values |= 2 * alike > values || (below.empty() && top != Look::kYear);
      }
    }
    return evidence;
  }

  /// The share of the first rows' cells that are not numbers, dates, booleans or null.
  [[nodiscard]] double ShareOfWords(SampleRows rows) const {
    double words = 0;
    double cells = 0;
    for (const SampleRow& row : rows.first(std::min(rows.size(), kWitnessRows))) {
      for (const Cell& cell : row.cells) words += LookOf(cell) == Look::kWord ? 1 : 0;
      cells += static_cast<double>(row.cells.size());
    }
    return words / cells;
  }

 private:
  /// Years are told from other numbers, since they often name columns.
  enum class Look { kNull, kWord, kYear, kNumber, kDate, kBoolean };

  [[nodiscard]] Look LookOf(const Cell& cell) const {
    const Traits traits = parser_.Classify(cell);
    if ((traits & trait::kValue) == 0) return Look::kNull;
    if ((traits & trait::kBoolean) != 0) return Look::kBoolean;
    if ((traits & (trait::kDayFirst | trait::kMonthFirst | trait::kShortYear)) != 0) {
      return Look::kDate;
    }
    if ((traits & (trait::kPointNumber | trait::kCommaNumber)) == 0) return Look::kWord;
    const std::string_view text = cell.text();
    const bool is_year = text.size() == 4 && (text.starts_with("19") || text.starts_with("20")) &&
                         std::ranges::all_of(text, IsDigit);
    return is_year ? Look::kYear : Look::kNumber;
  }

  CellParser parser_;
};

/// `#` and `#id` are names of columns; `# Exported on Monday` is not.
bool IsComment(const SampleRow& row) {
  const std::string_view start = row.cells.front().text();
  return start.starts_with("# ") || (start.starts_with('#') && row.cells.size() == 1);
}

/// Whether the first row has a name for every cell of most rows below it. The first name may be
/// missing, as above the index of a data frame.
bool SpansRowsBelow(SampleRows rows) {
  const SampleRow& top = rows.front();
  const std::size_t unnamed = top.cells.front().text().empty() ? 1 : 0;
  if (top.filled + unnamed < top.extent) return false;
  const auto is_spanned = [&](const SampleRow& row) {
    return row.extent <= top.extent && row.cells.size() >= top.extent;
  };
  // From as far down as titles may go, since one title spans the next.
  SampleRows below = rows.subspan(1, std::min(rows.size() - 1, kMaxTitleRows + kWitnessRows));
  below = below.last(std::min(below.size(), kWitnessRows));
  return 2 * std::ranges::count_if(below, is_spanned) > std::ssize(below);
}

/// Rows are titles only if they are much sparser than a row below them that is plainly the header.
/// Short of that they stay in the table, where they show as ragged.
std::size_t CountTitleRows(SampleRows rows, const HeaderJudge& judge) {
  if (SpansRowsBelow(rows) && !IsComment(rows.front())) return 0;
  std::size_t widest = 0;
  bool look_like_titles = true;
  for (std::size_t count = 1; count < std::min(rows.size(), kMaxTitleRows + 1); ++count) {
    const SampleRow& title = rows[count - 1];
    const SampleRow& header = rows[count];
    if (!IsComment(title)) widest = std::max(widest, title.filled);
    // One name and one gap is too little to tell a padded title from a header.
    look_like_titles &= title.filled == 1 && (title.cells.size() > 2 || IsComment(title));
    const bool is_wider = header.filled > widest && 2 * widest <= header.filled + 1;
    if (!is_wider || !SpansRowsBelow(rows.subspan(count))) continue;

    const HeaderJudge::Evidence evidence = judge.Weigh(rows.subspan(count));
    const bool is_set_apart = look_like_titles || header.line > title.next_line;
    return evidence.of_names || (is_set_apart && !evidence.of_values) ? count : 0;
  }
  return 0;
}

void NameColumns(std::span<const Cell> header, Layout& layout) {
  std::unordered_set<std::string> written;
  for (const Cell& cell : header) written.emplace(TrimBlanks(cell.text()));
  std::unordered_set<std::string> taken;
  for (const Cell& cell : header) {
    const std::size_t position = layout.names.size();
    std::string name(TrimBlanks(cell.text()));
    if (name.empty() || taken.contains(name)) {
      if (!name.empty() && !layout.repeated_name) layout.repeated_name = name;
      name += fmt::format("_c{}", position);
      while (written.contains(name) || taken.contains(name)) name += '_';
    }
    taken.insert(name);
    layout.names.push_back(std::move(name));
  }
}

}  // namespace

Layout FindLayout(const Block& sample, Dialect dialect, const CellRules& rules) {
  Layout layout{.dialect = dialect};
  Tokenizer tokenizer(sample, dialect);
  const std::vector<SampleRow> all_rows = ReadSampleRows(tokenizer);
  layout.table_line = layout.first_row_line = tokenizer.line();
  if (all_rows.empty()) return layout;

  const ReadOptions& read = rules.read();
  const HeaderJudge judge(rules);
  const std::size_t titles =
      read.skip || !read.header.value_or(true) ? 0 : CountTitleRows(all_rows, judge);
  for (std::size_t i = 0; i < titles; ++i) layout.title_lines.push_back(all_rows[i].line);
  const SampleRows table = SampleRows(all_rows).subspan(titles);
  const SampleRow& top = table.front();
  const HeaderJudge::Evidence evidence = judge.Weigh(table);
  layout.has_header = read.header.value_or(evidence.of_names || !evidence.of_values);
  layout.header_has_unclosed_quote = layout.has_header && top.has_unclosed_quote;
  layout.table_line = top.line;
  layout.first_row_line = layout.has_header ? top.next_line : top.line;

  // A column at the end with no name and no values is only a trailing delimiter.
  const SampleRows rows = table.subspan(layout.has_header ? 1 : 0);
  std::size_t width = layout.has_header ? std::max<std::size_t>(top.extent, 1) : top.cells.size();
  std::size_t narrowest = rows.empty() ? 0 : SIZE_MAX;
  for (const SampleRow& row : rows) {
    width = std::max(width, std::min(row.extent, top.cells.size()));
    narrowest = std::min(narrowest, row.cells.size());
  }
  layout.padded_width = std::max(top.cells.size(), narrowest);
  const std::vector<Cell> no_names(width);
  NameColumns(layout.has_header ? std::span(top.cells).first(width) : no_names, layout);

  layout.sampled_rows = table.size();
  layout.share_of_words = judge.ShareOfWords(table);
  for (const SampleRow& row : table) {
    layout.ragged_rows += row.cells.size() < width || row.extent > width ? 1 : 0;
    layout.unclosed_quotes += row.has_unclosed_quote ? 1 : 0;
  }
  return layout;
}

}  // namespace fireline::text
