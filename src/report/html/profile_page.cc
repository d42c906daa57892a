#include <cmath>

#include "core/calendar.h"
#include "core/secrets.h"
#include "core/text.h"
#include "fireline/profile.h"
#include "report/html/charts.h"
#include "report/html/parts.h"
#include "report/profile/column_phrases.h"
#include "report/profile/distribution_bars.h"

namespace fireline {
namespace html {
namespace {

constexpr std::size_t kMostCommonValues = 6;

/// A percentile of times is in seconds.
std::string PercentileText(const ColumnProfile& column, double value) {
  if (!column.type.IsTemporal()) return ShortNumber(value);
  return FormatDate(std::llround(std::floor(value * kMicrosPerSecond / kMicrosPerDay)));
}

Html Spread(const ColumnProfile& column) {
  std::vector<Bar> bars;
  if (const Bins bins = BinsOf(column); !bins.heights.empty()) {
    for (const double height : bins.heights) bars.push_back({.size = height});
    if (!bins.is_trimmed)
      return Histogram(bars, ShortExtreme(column.minimum), ShortExtreme(column.maximum));
    return Histogram(bars, "1%: " + PercentileText(column, column.percentiles.front()),
                     "99%: " + PercentileText(column, column.percentiles.back()));
  }
  for (const auto& [value, count] : column.histogram) {
    if (value.is_null() || bars.size() == kMostCommonValues) continue;
    bars.push_back({value.ToString().empty() ? "(empty)" : value.ToString(),
                    static_cast<double>(count), ShortPercent(count, column.present)});
  }
  return BarList(bars);
}

Html Panel(const ColumnProfile& column, const Html& facts, const Html& picture) {
  return Markup(R"(<article data-status=""><h3><span class="name">{}</span><code>{}</code></h3>)"
                "<dl>{}</dl>{}</article>\n",
                column.name, Printable(column.type.ToString(), 40), facts, picture);
}

Html ColumnPanel(const ColumnProfile& column, std::int64_t rows) {
  Html facts;
  const auto add = [&](std::string_view name, const std::string& text) {
    if (!text.empty()) facts += Markup("<div><dt>{}</dt><dd>{}</dd></div>", name, text);
  };
  add("nulls", column.present == rows ? "none" : ShortPercent(rows - column.present, rows));
  add("distinct", DistinctText(column));
  add("length", LengthText(column));
  if (column.minimum && column.minimum == column.maximum) {
    add("always", ShortExtreme(column.minimum));
    return Panel(column, facts, {});
  }
  add("min", ShortExtreme(column.minimum));
  add("max", ShortExtreme(column.maximum));
  if (!column.type.IsTemporal()) {
    add("median", ShortNumber(MedianOf(column)));
    add("mean", ShortNumber(column.mean));
    add("std dev", ShortNumber(column.standard_deviation));
  }
  return Panel(column, facts, Spread(column));
}

}  // namespace
}  // namespace html

std::string RenderHtml(const Profile& profile) {
  using namespace html;
  const std::string source = WithoutCredentials(profile.source);
  Html panels;
  for (const ColumnProfile& column : profile.columns) panels += ColumnPanel(column, profile.rows);
  Html content =
      Heading("", source,
              Markup(R"(<p class="faint">{}, {} · {} engine</p>)", Counted(profile.rows, "row"),
                     Counted(std::ssize(profile.columns), "column"), profile.engine));
  content += Filter("columns", {});
  content += Section("Columns", Around(R"(<div class="panels">{}</div>)", panels));
  content += Notes(profile.notes);
  return Document("Profile · " + source, {}, content);
}

}  // namespace fireline
