#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/display.h"
#include "core/text.h"
#include "fireline/profile.h"
#include "report/history/text_grid.h"
#include "report/profile/distribution_bars.h"

namespace fireline {
namespace {

constexpr std::size_t kWidestColumnName = 32;
constexpr std::size_t kWidestType = 24;
constexpr std::size_t kWidestCommonValue = 20;

/// Whole percents, but a few rows never round to none, nor most to all.
std::string ShortPercent(std::int64_t part, std::int64_t whole) {
  const double percent = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  if (part == whole) return "100%";
  if (percent < 0.1) return "<0.1%";
  if (percent > 99.9) return ">99.9%";
  return fmt::format("{:.{}f}%", percent, percent < 9.95 || percent > 99 ? 1 : 0);
}

std::string ShortNumber(std::optional<double> number) {
  if (!number) return "";
  if (std::isfinite(*number) && std::abs(*number) >= 1e15) return fmt::format("{:.4g}", *number);
  return DisplayMetric(Value::Double(std::abs(*number) >= 1000 ? std::round(*number) : *number), 3);
}

std::string ShortExtreme(const std::optional<Value>& value) {
  if (!value) return "";
  std::string text = DisplayMetric(*value);
  if (value->type().id() == TypeId::kTimestamp) text.erase(std::min(text.find('.'), text.size()));
  return text;
}

std::optional<double> MedianOf(const ColumnProfile& column) {
  if (column.percentiles.empty()) return std::nullopt;
  return column.percentiles[column.percentiles.size() / 2];
}

std::string DistinctText(const ColumnProfile& column) {
  if (!column.histogram.empty()) {
    return WithCommas(std::ranges::count_if(
        column.histogram, [](const ValueCount& bin) { return !bin.value.is_null(); }));
  }
  if (!column.approx_distinct || column.present == 0) return "";
  return "~" + WithCommas(std::min(*column.approx_distinct, column.present));
}

std::string LengthText(const ColumnProfile& column) {
  if (!column.min_length || !column.max_length) return "";
  if (column.min_length == column.max_length) return WithCommas(*column.min_length);
  return fmt::format("{}–{}", WithCommas(*column.min_length), WithCommas(*column.max_length));
}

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
