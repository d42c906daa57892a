#include "store/metric_selection.h"

#include <algorithm>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

bool IsMetricNamed(const Metric& metric, const std::string& name) {
  const std::string family = metric.name.substr(0, metric.name.find_first_of(".-"));
  const std::string word = ReplaceAll(name.substr(0, name.find_first_of(".-")), "_", "");
  const std::string detail = name.substr(std::min(name.size(), name.find_first_of(".-")));
  return EqualsIgnoreCase(family, word) && (detail.empty() || family + detail == metric.name);
}

bool IsInGroup(const Metric& metric, const Tags& wanted) {
  Tags group;
  for (std::size_t i = 0; metric.group && i < metric.group->items().size(); ++i)
    group[metric.group->type().children()[i].name] = metric.group->items()[i].ToString();
  return std::ranges::includes(group, wanted);
}

bool Selects(const MetricSelector& selector, const Metric& metric) {
  return selector.instance.value_or(metric.instance) == metric.instance &&
         TrimBlanks(selector.where.value_or(metric.where)) == TrimBlanks(metric.where) &&
         selector.variant.value_or(metric.variant) == metric.variant &&
         IsInGroup(metric, selector.group);
}

std::string DistinctParts(const std::vector<Metric>& metrics, std::string Metric::* part) {
  std::vector<std::string> parts;
  for (const Metric& metric : metrics) parts.push_back(Quoted(metric.*part));
  std::ranges::sort(parts);
  parts.erase(std::ranges::unique(parts).begin(), parts.end());
  return DisplayList(parts, 10);
}

}  // namespace

Result<std::vector<Metric>> SelectMetrics(RunStore& store, const MetricSelector& selector,
                                          const RunFilter& filter) {
  const std::vector<Metric> all = FIRELINE_TRY(store.Metrics(filter));
  if (all.empty()) return UsageError("no run that has metrics matches");
  std::vector<Metric> named = all;
  if (!selector.name.empty())
    std::erase_if(named, [&](const Metric& each) { return !IsMetricNamed(each, selector.name); });
  if (named.empty()) {
    return UsageError("the runs have no metric {}; they have {}", Quoted(selector.name),
                      DistinctParts(all, &Metric::name));
  }
  std::vector<Metric> chosen = named;
  std::erase_if(chosen, [&](const Metric& each) { return !Selects(selector, each); });
  if (chosen.empty()) {
    return UsageError("no such metric has that column, filter and group; there are some of {}",
                      DistinctParts(named, &Metric::instance));
  }
  return chosen;
}

}  // namespace fireline
