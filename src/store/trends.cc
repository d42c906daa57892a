#include "store/trends.h"

#include <cmath>
#include <map>

#include "core/error.h"
#include "rules/metric_identity.h"

namespace fireline {
namespace {

constexpr std::int64_t kRunsOfTrend = 60;

/// What was made of each metric that a rule judged. A failure, and then a band, comes first.
std::map<std::size_t, const Outcome*> OutcomesByMetric(const Report& report) {
  std::map<std::size_t, const Outcome*> outcomes;
  const auto rank = [](const Outcome& outcome) {
    return std::pair(outcome.status == Verdict::kFail, outcome.expected.has_value());
  };
  const auto add = [&](const Outcome& outcome) {
    if (!outcome.metric) return;
    const Outcome*& known = outcomes[*outcome.metric];
    if (known == nullptr || rank(outcome) > rank(*known)) known = &outcome;
  };
  for (const RuleResult& result : report.results) {
    add(result);
    if (!result.groups) continue;
    for (const GroupResult& group : *result.groups) add(group);
  }
  return outcomes;
}

}  // namespace

Status AddTrends(RunStore& store, const RunKey& key, Report& report) {
  std::map<std::string, Metric*> wanted;
  for (Metric& metric : report.metrics) wanted.emplace(IdentityOf(metric), &metric);
  const RunFilter recent{.dataset = key.dataset, .to = key.at, .last = kRunsOfTrend};
  for (const RunSummary& run : FIRELINE_TRY(store.List(recent))) {
    const Report past = FIRELINE_TRY(store.Load(run.id)).report;
    const auto outcomes = OutcomesByMetric(past);
    for (std::size_t i = 0; i < past.metrics.size(); ++i) {
      const auto metric = wanted.find(IdentityOf(past.metrics[i]));
      const std::optional<double> number = past.metrics[i].value.and_then(NumberOf);
      if (metric == wanted.end() || !number || !std::isfinite(*number)) continue;
      TrendPoint& point = metric->second->trend.emplace_back(run.key.at, *number);
      if (const auto outcome = outcomes.find(i); outcome != outcomes.end()) {
        point.expected = outcome->second->expected;
        point.failed = outcome->second->status == Verdict::kFail;
      }
    }
  }
  return {};
}

}  // namespace fireline
