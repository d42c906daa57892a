#include "engines/local/text/text_columns.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "engines/local/text/incidents.h"

namespace fireline::text {
namespace {

/// The pattern of a date such as `31/01/2024`, which is all numbers.
std::string PatternLike(std::string_view date, bool day_first) {
  date = TrimBlanks(date);
  const char mark = date[std::min(date.find_first_not_of("0123456789"), date.size() - 1)];
  return fmt::format("{1}{0}{2}{0}yyyy", mark, day_first ? 'd' : 'M', day_first ? 'M' : 'd');
}

/// The first date whose day and month could have been the other way round, or else the first
/// that shows their order.
const Survey::Tally* FirstOrderedDate(const Survey& survey, const Reading& reading) {
  if (!reading.type.IsTemporal() || reading.doubt) return nullptr;
  if (const Survey::Tally* doubtful = survey.First(trait::kDoubtfulDate)) return doubtful;
  return reading.day_first ? survey.First(trait::kDayFirst, trait::kMonthFirst)
                           : survey.First(trait::kMonthFirst, trait::kDayFirst);
}

}  // namespace

TextColumns TextColumns::Choose(const NamedSurveys& surveys, const CellRules& rules) {
  const Spelling elsewhere = SpellingShownBy(surveys);
  TextColumns columns;
  for (const std::string& name : surveys.names()) {
    const std::size_t index = columns.readings.size();
    columns.readings.push_back(
        ChooseReading(surveys.at(index), rules, rules.PinnedType(name), elsewhere));
    columns.schema.columns.push_back(columns.readings.back().ToColumn(name));
    columns.indices.emplace(name, index);
  }
  return columns;
}

std::string ColumnRemarks::Example(const Survey::Tally& tally) const {
  return fmt::format("{} on {}", show_cells ? Quoted(tally.example) : "the cell",
                     DescribePlace(tally.first, paths));
}

std::string ColumnRemarks::Doubt() const {
  const Survey::Tally& cell = *reading.doubt;
  std::string doubt;
  if (reading.type.IsNumeric()) {
    doubt =
        "depends on the decimal mark, which the file does not show; set --decimal . or "
        "--decimal ,";
  } else if ((cell.traits & trait::kShortYear) != 0) {
    doubt =
        "has a year of two digits; set --date-format, as in d/M/yy or M/d/yy, or if it is no date, "
        "--types";
  } else {
    doubt = fmt::format("may have the day or the month first; set --date-format to {} or {}",
                        PatternLike(cell.example, true), PatternLike(cell.example, false));
  }
  return fmt::format("in column {}, {} {}", Quoted(name), Example(cell), doubt);
}

std::vector<std::string> ColumnRemarks::Notes() const {
  std::vector<std::string> notes;
  const bool is_text = reading.is_text || reading.type.id() == TypeId::kString;
  if (const Survey::Tally* word = survey.First(trait::kNullWord); word != nullptr && is_text) {
    notes.push_back(fmt::format(
        "in the text column {}, a word was taken for null in {}, first {}; set --nulls to change "
        "the words",
        Quoted(name), Counted(word->cells, "cell"), Example(*word)));
  }
  if (reading.doubt) {
    notes.push_back(Doubt());
    return notes;
  }
  const bool is_codes = is_text && reading.type.IsNumeric() && !reading.has_misfits;
  if (const Survey::Tally* code = survey.First(trait::kLeadingZero); code != nullptr && is_codes) {
    notes.push_back(fmt::format("column {} is text, to keep leading zeros such as those of {}",
                                Quoted(name), Example(*code)));
  }
  if (reading.is_text && reading.has_misfits) return notes;

  const Survey::Tally* long_integer = survey.First(trait::kLongInteger);
  if (long_integer != nullptr && reading.type.IsFloating()) {
    notes.push_back(
        fmt::format("column {} is read as doubles, which may round {}; if it holds ids, make it a "
                    "string with --types",
                    Quoted(name), Example(*long_integer)));
  }
  if (reading.decimal_comma && !rules.pinned_spelling().decimal) {
    notes.push_back(fmt::format("column {} was read with a decimal comma; set --decimal to change",
                                Quoted(name)));
  }
  const Survey::Tally* date = survey.First(trait::kDoubtfulDate);
  if (date != nullptr && reading.type.IsTemporal() && !rules.date_pattern()) {
    notes.push_back(fmt::format(
        "in column {}, dates such as {} were read with the {} first; set --date-format to change",
        Quoted(name), Example(*date), reading.day_first ? "day" : "month"));
  }
  return notes;
}

void ColumnRemarks::AddSpellingTo(ReadOptions& read) const {
  if (reading.is_text && reading.has_misfits) return;
  if (reading.decimal_comma) read.decimal = ',';
  const Survey::Tally* date = FirstOrderedDate(survey, reading);
  if (date != nullptr && !read.date_format) {
    read.date_format = PatternLike(date->example, reading.day_first);
  }
}

}  // namespace fireline::text
