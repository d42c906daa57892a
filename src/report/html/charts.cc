#include "report/html/charts.h"

#include <algorithm>
#include <cmath>

#include "core/display.h"
#include "report/history/run_list.h"

namespace fireline::html {
namespace {

/// Places a trend in a box of 100 by 100, with a column for each run.
class TrendScale {
 public:
  explicit TrendScale(std::span<const TrendPoint> points)
      : step_(100.0 / static_cast<double>(points.size())), low_(points[0].value), high_(low_) {
    for (const TrendPoint& point : points) {
      const ExpectedRange band = point.expected.value_or({});
      for (const double value :
           {point.value, band.low.value_or(point.value), band.high.value_or(point.value)}) {
        if (!std::isfinite(value)) continue;
        low_ = std::min(low_, value);
        high_ = std::max(high_, value);
      }
    }
  }

  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return high_; }
  [[nodiscard]] double X(std::size_t run) const { return (static_cast<double>(run) + 0.5) * step_; }
  [[nodiscard]] double Y(double value) const {
    // Halved, since the gap between two doubles may not be one.
    const double range = (high_ / 2) - (low_ / 2);
    const double height = range > 0 ? ((value / 2) - (low_ / 2)) / range : 0.5;
    return std::clamp(90 - (80 * height), 0.0, 100.0);
  }

 private:
  double step_;
  double low_;
  double high_;
};

Html BandAndLine(std::span<const TrendPoint> points, const TrendScale& scale) {
  std::string band;
  std::string line;
  for (std::size_t run = 0; run < points.size(); ++run) {
    line += fmt::format("{}{:.1f} {:.1f}", run == 0 ? 'M' : 'L', scale.X(run),
                        scale.Y(points[run].value));
    const std::optional<ExpectedRange>& expected = points[run].expected;
    if (!expected) continue;
    const double left = scale.X(run) - (scale.step() / 2);
    band += fmt::format("M{:.2f} {:.1f}H{:.2f}V{:.1f}H{:.2f}z", left,
                        expected->high ? scale.Y(*expected->high) : 0, left + scale.step(),
                        expected->low ? scale.Y(*expected->low) : 100, left);
  }
  return Markup(R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">{}<path class="line" )"
                R"(d="{}"/></svg>)",
                Around(R"(<path class="band" d="{}"/>)", band), line);
}

double LargestSize(std::span<const Bar> bars) {
  double largest = 0;
  for (const Bar& bar : bars) largest = std::max(largest, bar.size);
  return largest;
}

double PercentOf(double size, double whole) {
  return whole > 0 ? std::clamp(100 * size / whole, 0.0, 100.0) : 0;
}

}  // namespace

std::string TrendValueText(const Metric& metric, double value) {
  if (metric.name == "Compliance" || metric.name == "Completeness" || metric.name == "Uniqueness")
    return DisplayPercent(value);
  const bool is_time = metric.value && metric.value->type().IsTemporal();
  return DisplayMetric(is_time ? Value::Integer(std::llround(value), metric.value->type())
                               : Value::Double(value));
}

Html TrendChart(const Metric& metric) {
  const std::span points = metric.trend;
  if (points.size() < 2) return {};
  const TrendScale scale(points);
  const bool daily = std::ranges::all_of(points, IsMidnight, &TrendPoint::at);
  Html dots;
  for (std::size_t run = 0; run < points.size(); ++run) {
    const auto& [at, value, expected, failed] = points[run];
    dots += Markup(R"(<circle{} cx="{:.1f}%" cy="{:.1f}%" r="{}"><title>{}: {}{}</title></circle>)",
                   failed ? Markup(R"( class="fail")") : Html(), scale.X(run), scale.Y(value),
                   failed ? 4 : 2, RunTimePhrase(at, daily), TrendValueText(metric, value),
                   expected ? ", expected " + DisplayRange(expected->low, expected->high) : "");
  }
  const bool is_flat = scale.low() == scale.high();
  const bool has_band = std::ranges::any_of(points, [](auto& each) { return !!each.expected; });
  return Markup(R"(<figure class="trend"><div class="axis"><span>{}</span>{}</div>)"
                R"(<svg role="img" aria-label="The last {} runs">{}{}</svg>)"
                R"(<figcaption><span>{}</span>{}<span>{}</span></figcaption></figure>)",
                TrendValueText(metric, scale.high()),
                is_flat ? Html() : Markup("<span>{}</span>", TrendValueText(metric, scale.low())),
                points.size(), BandAndLine(points, scale), dots,
                RunTimePhrase(points.front().at, daily),
                has_band ? Markup(R"(<span class="key">expected</span>)") : Html(),
                RunTimePhrase(points.back().at, daily));
}

Html Sparkline(const Metric& metric) {
  if (metric.trend.size() < 2) return {};
  return Markup(R"(<span class="spark">{}</span>)",
                BandAndLine(metric.trend, TrendScale(metric.trend)));
}

Html BarList(std::span<const Bar> bars, double whole) {
  if (whole == 0) whole = LargestSize(bars);
  Html lines;
  for (const Bar& bar : bars) {
    lines += Markup(R"(<span title="{0}">{0}</span><span class="track">)"
                    R"(<i style="width:{1:.1f}%"></i></span><span class="number">{2}</span>)",
                    bar.label, PercentOf(bar.size, whole), bar.figure);
  }
  return Around(R"(<div class="bars">{}</div>)", lines);
}

Html Histogram(std::span<const Bar> bars, std::string_view low, std::string_view high) {
  if (bars.empty()) return {};
  const double whole = LargestSize(bars);
  Html columns;
  for (const Bar& bar : bars) {
    columns +=
        Markup(R"(<i style="height:{:.1f}%"{}></i>)", PercentOf(bar.size, whole),
               Around(R"( title="{}")", bar.label.empty() ? "" : bar.label + ": " + bar.figure));
  }
  return Markup(R"(<figure class="histogram"><div>{}</div>)"
                R"(<figcaption><span>{}</span><span>{}</span></figcaption></figure>)",
                columns, low, high);
}

}  // namespace fireline::html
