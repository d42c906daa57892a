#include "engines/sql/source/delimited.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/sql/print/printer.h"
#include "engines/sql/source/cell_types.h"
#include "engines/sql/source/lines.h"
#include "engines/text_pins.h"

namespace fireline {
namespace {

/// A pattern sees a line decoded, with U+FFFD for bad bytes, and `contains` sees the bytes.
constexpr std::string_view kIsNotUtf8 = R"(value RLIKE '\uFFFD' AND NOT contains(value, '\uFFFD'))";

/// Splits lines with `from_csv`, since only that takes options within one self-contained query.
class DelimitedSource {
 public:
  DelimitedSource(SqlSession& session, const Relation& lines, ReadOptions read)
      : session_(session), lines_(lines), read_(std::move(read)) {
    read_.delimiter = read_.delimiter.value_or(read_.format == "tsv" ? '\t' : ',');
    read_.quote = read_.quote.value_or('"');
    read_.header = read_.header.value_or(true);
    read_.nulls = read_.nulls.value_or({"NA", "N/A", "NULL", "\\N"});
  }

  Result<Relation> Describe() {
    FIRELINE_TRY(ReadFirstLine());
    std::vector<std::string> cells;
    std::vector<std::string> values;
    std::vector<std::string> surveys;
    std::vector<std::string> null_words = {""};
    null_words.append_range(*read_.nulls);
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (IsFolderColumn(lines_, names_[i])) continue;
      const std::string cell = UnlessNullWordSql(fmt::format("cells.c{}", i), null_words);
      cells.push_back(fmt::format("{} AS {}", cell, NameSql(names_[i], Dialect::kSpark)));
      surveys.push_back(CellSurveySql(fmt::format("v{}", values.size())));
      values.push_back(cell);
    }
    if (cells.empty())
      return EvaluationError("on Spark, the files need a column that is not a folder's key");
    const std::string is_header = *read_.header ? "value = " + SparkString(first_line_) : "false";
    const std::string split =
        fmt::format("(SELECT *, {} AS cells, input_file_name() AS file FROM {} WHERE {} OR {})",
                    Split(names_.size()), lines_.from, HoldsCell(), is_header);

    const ResultRows survey = FIRELINE_TRY(FetchAll(
        session_,
        fmt::format("SELECT count(DISTINCT file), count_if(header), "
                    "count_if(NOT header AND ragged), count_if({}), {} FROM "
                    "(SELECT file, value, header, ragged, {} FROM (SELECT file, value, {} AS "
                    "header, {} AS ragged, {} FROM {}))",
                    kIsNotUtf8, CommaList(surveys), UnlessHeader(values.size()), is_header,
                    IsMalformed(), CommaList(WithNumberedNames(values, "v")), split)));
    const LineParsing parsing{fmt::format("{} AND NOT ({})", HoldsCell(), is_header),
                              Split(names_.size()) + " AS cells", cells, IsMalformed(),
                              "has too few or too many cells, or a stray quote"};
    Relation relation = FIRELINE_TRY(Relation::Describe(session_, parsing.Rows(lines_)));
    relation.origin = parsing.Origin(lines_);
    FIRELINE_TRY(ApplySurvey(survey[0], relation));
    return relation;
  }

 private:
  /// Spreadsheets save an empty row as bare delimiters.
  [[nodiscard]] std::string HoldsCell() const {
    return fmt::format("btrim(value, {}) <> ''", SparkString(std::string{' ', *read_.delimiter}));
  }

  /// Spark says nothing of a quote that is never closed, or of text after a closing one.
  [[nodiscard]] std::string IsMalformed() const {
    const std::string cell = fmt::format(
        R"((?: *+\x{1:02x}(?:[^\x{1:02x}]++|\x{1:02x}{{2}})*+\x{1:02x}[ \t&&[^\x{0:02x}]]*+|(?! *\x{1:02x})[^\x{0:02x}]*+))",
        *read_.delimiter, *read_.quote);
    const std::string row = fmt::format(R"(^{0}(?:\x{1:02x}{0})*+$)", cell, *read_.delimiter);
    return fmt::format("(cells.ragged IS NOT NULL OR (contains(value, {}) AND value NOT RLIKE {}))",
                       SparkString(std::string(1, *read_.quote)), SparkString(row));
  }

  static std::string UnlessHeader(std::size_t columns) {
    std::vector<std::string> values;
    values.reserve(columns);
    for (std::size_t i = 0; i < columns; ++i)
      values.push_back(fmt::format("CASE WHEN NOT header THEN v{} END", i));
    return CommaList(WithNumberedNames(values, "v"));
  }

  [[nodiscard]] std::string Split(std::size_t columns) const {
    const std::string quote = SparkString(std::string(1, *read_.quote));
    return fmt::format(
        "from_csv(value, '{} string, ragged string', map('sep', {}, 'quote', {}, 'escape', {}, "
        "'ignoreLeadingWhiteSpace', 'true', 'ignoreTrailingWhiteSpace', 'true', "
        "'columnNameOfCorruptRecord', 'ragged'))",
        fmt::join(NumberedNames("c", columns), " string, "),
        SparkString(std::string(1, *read_.delimiter)), quote, quote);
  }

  Status ReadFirstLine() {
    const ResultRows first = FIRELINE_TRY(
        FetchAll(session_,
                 fmt::format("SELECT value FROM {} WHERE trim(value) <> '' LIMIT 1", lines_.from)));
    if (first.empty()) return EvaluationError("it has no lines");
    first_line_ = first[0][0].string();
    // A delimiter within quotes makes this too many, and the spare cells are null.
    const std::size_t most = std::ranges::count(first_line_, *read_.delimiter) + 1;
    const ResultRows split =
        FIRELINE_TRY(FetchAll(session_, fmt::format("SELECT {} FROM (SELECT {} AS value)",
                                                    Split(most), SparkString(first_line_))));
    std::span<const Value> cells(split[0][0].items());
    const bool has_spare_cells = !cells.back().is_null();
    cells = cells.first(most);
    while (has_spare_cells && cells.size() > 1 && cells.back().is_null())
      cells = cells.first(cells.size() - 1);
    for (const Value& cell : cells) {
      std::string name =
          *read_.header && !cell.is_null() ? cell.string() : fmt::format("_c{}", names_.size());
      if (std::ranges::contains(names_, name))
        return EvaluationError("on Spark, the header may not repeat the name {}", Quoted(name));
      names_.push_back(std::move(name));
    }
    PinTextColumns(read_, names_);
    return {};
  }

  Status ApplySurvey(std::span<const Value> survey, Relation& relation) const {
    if (const std::int64_t lines = survey[3].integer(); lines > 0)
      return EvaluationError("on Spark, text must be UTF-8, unlike {}", Counted(lines, "line"));
    if (*read_.header && survey[0] != survey[1])
      return EvaluationError("on Spark, each file must hold the same header line, once");
    if (const std::int64_t ragged = survey[2].integer(); ragged > 0) {
      relation.findings.malformation = {
          ragged, Counted(ragged, "line") +
                      " with too few or too many cells, or a stray quote; --quarantine says which"};
    }
    const auto pinned = FIRELINE_TRY(PinnedTypes(relation.schema, read_));
    for (std::size_t i = 0; i + 4 < survey.size(); ++i)
      TypeCells(relation, i, survey[i + 4].integer(), pinned[i]);
    relation.findings.read = read_;
    std::string note = "on Spark an empty cell is null even in quotes";
    if (!read_.nulls->empty()) note += ", and so are " + CommaList(*read_.nulls);
    relation.findings.notes.push_back(std::move(note));
    return {};
  }

  SqlSession& session_;
  const Relation& lines_;
  ReadOptions read_;
  std::string first_line_;
  std::vector<std::string> names_;
};

}  // namespace

Result<Relation> DescribeDelimited(SqlSession& session, const Relation& lines, ReadOptions read) {
  return DelimitedSource(session, lines, std::move(read)).Describe();
}

}  // namespace fireline
