#include "verify/metric_list.h"

#include <algorithm>

#include "rules/metric_identity.h"

namespace fireline {

void MetricList::Add(std::span<const Metric> own, RuleResult& result) {
  std::map<Value, std::vector<std::size_t>> by_group;
  for (const Metric& metric : own) {
    const std::string identity = IdentityOf(metric) + metric.value.value_or({}).ToString();
    const auto [place, is_new] = places_.emplace(identity, metrics_->size());
    if (is_new) metrics_->push_back(metric);
    by_group[metric.group.value_or({})].push_back(place->second);
  }
  const auto link = [&](Outcome& outcome, const Value& group) {
    const std::vector<std::size_t>& places = by_group[group];
    const auto is_judged = [&](std::size_t place) {
      return outcome.value && (*metrics_)[place].value == outcome.value;
    };
    // It is the last if the rule has a history, and else it comes before any details.
    const auto first = std::ranges::find_if(places, is_judged);
    if (first != places.end()) outcome.metric = is_judged(places.back()) ? places.back() : *first;
  };
  link(result, {});
  if (!result.groups) return;
  for (GroupResult& group : *result.groups) link(group, group.group);
}

}  // namespace fireline
