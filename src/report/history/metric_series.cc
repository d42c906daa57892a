#include "report/history/metric_series.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/display.h"
#include "core/text.h"
#include "report/history/metric_phrases.h"
#include "report/history/run_list.h"
#include "report/text_grid.h"
#include "store/run_store.h"

namespace fireline {
namespace {

constexpr std::size_t kLongSparkline = 90;
constexpr std::size_t kShortSparkline = 30;

std::optional<double> FiniteNumberAt(const MetricPoint& point) {
  const std::optional<double> number = point.value.and_then(NumberOf);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

/// The newest points as bars, and the values of the lowest bar and the highest.
struct Trend {
  std::string sparkline;
  std::optional<Value> lowest;
  std::optional<Value> highest;
};

Trend TrendOf(std::span<const MetricPoint> points, std::size_t most) {
  static constexpr std::array kBars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  points = points.last(std::min(points.size(), most));
  Trend trend;
  for (const MetricPoint& point : points) {
    if (!FiniteNumberAt(point)) continue;
    if (!trend.lowest || point.value < trend.lowest) trend.lowest = point.value;
    if (!trend.highest || point.value > trend.highest) trend.highest = point.value;
  }
  // Halved, so that the widest range of doubles does not overflow.
  const double low = trend.lowest.and_then(NumberOf).value_or(0) / 2;
  const double range = (trend.highest.and_then(NumberOf).value_or(0) / 2) - low;
  for (const MetricPoint& point : points) {
    const std::optional<double> number = FiniteNumberAt(point);
    if (!number) {
      trend.sparkline += "·";
      continue;
    }
    const double height = range > 0 ? std::clamp(((*number / 2) - low) / range, 0.0, 1.0) : 0.4;
    trend.sparkline += kBars.at(std::lround(height * (kBars.size() - 1)));
  }
  return trend;
}

std::string ShownValue(const std::optional<Value>& value) {
  return value ? DisplayMetric(*value) : "none";
}

std::string OneSeries(const MetricSeries& series, const Painter& paint) {
  const bool daily = std::ranges::all_of(series.points, IsMidnight, &MetricPoint::at);
  TextGrid grid(
      {{"run", true}, {daily ? "day" : "time (UTC)"}, {"value", true}, {"change", true}, {""}});
  std::optional<Value> previous;
  for (const MetricPoint& point : series.points) {
    grid.Add({std::to_string(point.run), RunTimePhrase(point.at, daily), ShownValue(point.value),
              ChangePhrase(previous, point.value),
              point.excluded ? "excluded" : Printable(point.error, 80)});
    if (point.value) previous = point.value;
  }
  const Trend trend = TrendOf(series.points, kLongSparkline);
  std::string scale;
  if (trend.lowest != trend.highest)
    scale = fmt::format("  {} to {}", ShownValue(trend.lowest), ShownValue(trend.highest));
  if (series.points.size() > kLongSparkline)
    scale += fmt::format("  (the last {} runs)", kLongSparkline);
  return fmt::format("{}  {}\n\n  {}{}\n\n{}", paint.Bold(MetricPhrase(series.metric)),
                     paint.Faint(Counted(std::ssize(series.points), "run")), trend.sparkline,
                     paint.Faint(scale), grid.ToString(paint));
}

std::string PointJson(const MetricPoint& point) {
  return JsonObject()
      .CountIfAny("run", point.run)
      .Text("at", FormatInstant(point.at))
      .ValueIfAny("value", point.value)
      .TextIfAny("error", point.error)
      .ValueIfAny("excluded", Value::Boolean(point.excluded))
      .ToString();
}

}  // namespace

std::string RenderSeriesOverview(std::span<const MetricSeries> metrics, bool colour) {
  TextGrid grid({{"metric"}, {"trend"}, {"latest", true}, {"lowest", true}, {"highest", true}});
  bool cut = false;
  for (const MetricSeries& series : metrics) {
    const Trend trend = TrendOf(series.points, kShortSparkline);
    grid.Add({MetricPhrase(series.metric), trend.sparkline, ShownValue(series.metric.value),
              ShownValue(trend.lowest), ShownValue(trend.highest)});
    cut = cut || series.points.size() > kShortSparkline;
  }
  const Painter paint(colour);
  const std::string footer = fmt::format("Over each metric's last {} runs.", kShortSparkline);
  return grid.ToString(paint) + (cut ? '\n' + paint.Faint(footer) + '\n' : "");
}

std::string RenderSeries(std::span<const MetricSeries> metrics, bool colour) {
  std::vector<std::string> tables;
  for (const MetricSeries& series : metrics) tables.push_back(OneSeries(series, Painter(colour)));
  return fmt::format("{}", fmt::join(tables, "\n"));
}

std::string RenderSeriesJson(std::string_view dataset, std::span<const MetricSeries> metrics) {
  std::vector<std::string> items;
  for (const MetricSeries& series : metrics) {
    items.push_back(MetricIdentityJson(series.metric)
                        .Json("points", JsonList(series.points, PointJson, 6))
                        .ToString(4));
  }
  return HistoryJson().Text("dataset", dataset).Json("metrics", JsonArray(items, 2)).ToString(0) +
         '\n';
}

}  // namespace fireline
