#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/display.h"
#include "core/text.h"
#include "fireline/profile.h"
#include "report/profile/column_phrases.h"
#include "report/profile/distribution_bars.h"
#include "report/text_grid.h"

namespace fireline {
namespace {

constexpr std::size_t kWidestColumnName = 32;
constexpr std::size_t kWidestType = 24;
constexpr std::size_t kWidestCommonValue = 20;

std::string ValuesText(const ColumnProfile& column, std::size_t examples) {
  std::vector<std::string> common;
  for (const auto& [value, count] : column.histogram) {
    if (value.is_null() || common.size() == examples) continue;
    const std::string text = Printable(value.ToString(), kWidestCommonValue);
    common.push_back(fmt::format("{} {}",
                                 value.type().id() == TypeId::kString ? '\'' + text + '\'' : text,
                                 ShortPercent(count, column.present)));
  }
  if (!common.empty() || !column.minimum) return fmt::format("{}", fmt::join(common, ", "));
  return fmt::format("{} from {} to {}",
                     column.data_class == DataClass::kIntegral ? "integers" : "numbers",
                     ShortExtreme(column.minimum), ShortExtreme(column.maximum));
}

/// A grid for the columns of one family, with the statistics that suit it.
TextGrid Section(std::string family, const std::vector<TextGrid::Column>& own) {
  std::vector<TextGrid::Column> titles = {
      {std::move(family)}, {"type"}, {"nulls", true}, {"distinct", true}};
  titles.append_range(own);
  return TextGrid(std::move(titles));
}

}  // namespace

std::string RenderTable(const Profile& profile, bool colour, std::size_t examples) {
  const Painter paint(colour);
  const TextGrid::Column bars{"distribution"};
  TextGrid numbers = Section(
      "NUMBERS",
      {{"min", true}, {"median", true}, {"max", true}, {"mean", true}, {"std dev", true}, bars});
  TextGrid times = Section("TIMES", {{"earliest"}, {"latest"}, bars});
  TextGrid text = Section("TEXT", {{"length", true}, bars, {"values"}});
  TextGrid others = Section("OTHERS", {bars, {"values"}});
  for (const ColumnProfile& column : profile.columns) {
    const std::int64_t nulls = profile.rows - column.present;
    const auto add = [&](TextGrid& section, const std::vector<std::string>& own) {
      std::vector<std::string> cells = {
          paint.Bold(Printable(column.name, kWidestColumnName)),
          Printable(column.type.ToString(), kWidestType),
          nulls == 0 ? paint.Faint("-") : ShortPercent(nulls, profile.rows), DistinctText(column)};
      cells.append_range(own);
      section.Add(std::move(cells));
    };
    const std::string shape = paint.Accent(DistributionBars(column));
    if (column.type.IsNumeric()) {
      add(numbers, {ShortExtreme(column.minimum), ShortNumber(MedianOf(column)),
                    ShortExtreme(column.maximum), ShortNumber(column.mean),
                    ShortNumber(column.standard_deviation), shape});
    } else if (column.type.IsTemporal()) {
      add(times, {ShortExtreme(column.minimum), ShortExtreme(column.maximum), shape});
    } else if (column.type.id() == TypeId::kString) {
      add(text, {LengthText(column), shape, ValuesText(column, examples)});
    } else {
      add(others, {shape, ValuesText(column, examples)});
    }
  }

  std::string out =
      fmt::format("{}: {}, {}\n", paint.Bold(Printable(profile.source)),
                  Counted(profile.rows, "row"), Counted(std::ssize(profile.columns), "column"));
  for (const TextGrid* section : {&numbers, &times, &text, &others}) {
    if (const std::string grid = section->ToString(paint); !grid.empty()) out += '\n' + grid;
  }
  if (!profile.notes.empty()) out += '\n';
  for (const std::string& note : profile.notes)
    out += paint.Faint("Note: " + Printable(note)) + '\n';
  return out;
}

}  // namespace fireline
