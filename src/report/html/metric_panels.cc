#include "report/html/metric_panels.h"

#include <algorithm>
#include <map>

#include "core/display.h"
#include "core/text.h"
#include "report/history/metric_phrases.h"
#include "report/html/charts.h"

namespace fireline::html {
namespace {

constexpr std::size_t kMostPanels = 200;
constexpr std::size_t kMostLabelledBars = 12;

/// The metrics of one distribution, which Deequ's names have flattened.
struct Distribution {
  Metric whole;
  std::vector<Bar> bars;
  std::string low;
  std::string high;
};

bool IsBin(const Metric& metric) {
  return metric.name.starts_with("KLL.") ||
         (metric.name.starts_with("Histogram") && std::ranges::count(metric.name, '.') > 1);
}

std::vector<Distribution> DistributionsOf(const Report& report) {
  std::vector<Distribution> distributions;
  std::map<std::string, std::size_t> places;
  for (const Metric& metric : report.metrics) {
    const std::size_t first = metric.name.find('.');
    const std::size_t second = metric.name.find('.', first + 1);
    if (!IsBin(metric) || !metric.value || second == std::string::npos) continue;
    Metric whole = metric;
    whole.name.resize(first);
    const auto [place, is_new] = places.emplace(MetricPhrase(whole), distributions.size());
    if (is_new) distributions.push_back({whole});
    Distribution& distribution = distributions[place->second];
    const std::string part = metric.name.substr(first + 1, second - first - 1);
    const std::string figure = DisplayMetric(*metric.value);
    if (part == "abs" || part == "count")
      distribution.bars.push_back(
          {metric.name.substr(second + 1), metric.value->ToDouble(), figure});
    if (part == "low" && distribution.low.empty()) distribution.low = figure;
    if (part == "high") distribution.high = figure;
  }
  return distributions;
}

Html Picture(const Distribution& distribution) {
  const std::span bars = distribution.bars;
  if (bars.empty()) return {};
  if (distribution.whole.name == "KLL") return Histogram(bars, distribution.low, distribution.high);
  if (distribution.whole.name == "HistogramBinned") return Histogram(bars, "lowest", "highest");
  Html list = BarList(bars.first(std::min(bars.size(), kMostLabelledBars)));
  if (bars.size() > kMostLabelledBars)
    list += Markup(R"(<p class="faint">and {} more</p>)", bars.size() - kMostLabelledBars);
  return list;
}

class PanelGrid {
 public:
  void Add(const Metric& metric, std::string_view figure, const std::function<Html()>& draw) {
    if (++count_ > kMostPanels) return;
    panels_ +=
        Markup(R"(<article><h3><span>{}</span><span class="number">{}</span></h3>{}</article>)",
               MetricPhrase(metric), figure, draw());
  }

  [[nodiscard]] Html Finish() const {
    Html grid = Around(R"(<div class="panels">{}</div>)", panels_);
    if (count_ > kMostPanels) {
      grid += Markup(R"(<p class="faint">These are the first {} of {}.</p>)", kMostPanels,
                     WithCommas(static_cast<std::int64_t>(count_)));
    }
    return grid;
  }

 private:
  Html panels_;
  std::size_t count_ = 0;
};

}  // namespace

Html DistributionPanels(const Report& report) {
  PanelGrid grid;
  for (const Distribution& distribution : DistributionsOf(report))
    grid.Add(distribution.whole, "", [&] { return Picture(distribution); });
  return grid.Finish();
}

Html TrendPanels(const Report& report, const std::function<bool(std::size_t)>& is_wanted) {
  std::vector<const Metric*> metrics;
  for (std::size_t i = 0; i < report.metrics.size(); ++i) {
    const Metric& metric = report.metrics[i];
    if (metric.trend.size() > 1 && !IsBin(metric) && is_wanted(i)) metrics.push_back(&metric);
  }
  std::ranges::stable_partition(metrics, [](auto* each) { return each->trend.back().failed; });
  PanelGrid grid;
  for (const Metric* metric : metrics) {
    grid.Add(*metric, TrendValueText(*metric, metric->trend.back().value),
             [&] { return TrendChart(*metric); });
  }
  return grid.Finish();
}

}  // namespace fireline::html
