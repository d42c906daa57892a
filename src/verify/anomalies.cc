#include "verify/anomalies.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/error.h"
#include "rules/anomaly/baseline.h"
#include "rules/metric_identity.h"
#include "verify/group_summary.h"

namespace fireline {
namespace {

/// The row counts, now 0, of the groups that the last comparable run had and this one lacks.
Result<std::vector<Metric>> VanishedGroups(const Rule& rule, std::span<const Metric> present,
                                           const RunInHistory& run) {
  if (rule.key != "size" || run.history == nullptr) return {};
  const AnomalyCondition& condition = *AnomalyOf(rule);
  Metric size = MetricOf(std::get<MetricRule>(rule.body), rule);
  if (rule.where) size.where = rule.where->text;
  const auto is_wanted = [&](const Metric& metric) {
    return metric.name == size.name && metric.where == size.where && metric.group &&
           std::ranges::equal(metric.group->type().children(), rule.by, {}, &Field::name);
  };
  std::vector<Metric> groups = FIRELINE_TRY(run.history->LatestMetrics(
      condition.filter, [&](std::int64_t at) { return IsComparable(condition, at, run.at); },
      is_wanted));
  std::set<std::string> ids;
  for (const Metric& metric : present) ids.insert(GroupIdOf(metric));
  std::erase_if(groups, [&](const Metric& metric) { return ids.contains(GroupIdOf(metric)); });
  for (Metric& metric : groups) metric.value = Value::Integer(0);
  return groups;
}

}  // namespace

void JudgeAnomalies(const Rule& rule, std::vector<Metric>& metrics, const RunInHistory& run,
                    std::size_t examples, RuleResult& result) {
  const AnomalyCondition* condition = AnomalyOf(rule);
  if (condition == nullptr) return;
  // Of the metrics of a rule or a group, the one that is judged comes last.
  if (!result.groups) {
    JudgeAgainstHistory(*condition, metrics.back(), run, result);
    return;
  }
  std::vector<GroupResult>& groups = *result.groups;
  std::map<Value, const Metric*> judged;
  for (const Metric& metric : metrics) judged[*metric.group] = &metric;
  for (GroupResult& group : groups)
    JudgeAgainstHistory(*condition, *judged.at(group.group), run, group);

  Outcome& summary = result;
  const Result<std::vector<Metric>> vanished = VanishedGroups(rule, metrics, run);
  if (!vanished) {
    summary = {.status = Verdict::kError, .message = vanished.error().message};
    return;
  }
  for (const Metric& metric : *vanished) {
    GroupResult group{{.value = metric.value, .message = "the row count is 0"}, *metric.group};
    if (examples == 0)
      group.group = NamedValues({"group"}, {Value::Integer(std::ssize(groups) + 1)});
    JudgeAgainstHistory(*condition, metric, run, group);
    if (group.status != Verdict::kFail) continue;
    Metric& kept = metrics.emplace_back(metric);
    kept.group_id = GroupIdOf(metric);
    kept.group = group.group;
    groups.push_back(std::move(group));
  }
  if (!groups.empty()) {
    summary = SummariseGroups(groups, examples);
  } else if (summary.status == Verdict::kPass) {
    summary = {.status = Verdict::kSkipped, .message = "there are no rows, and so no groups"};
  }
}

}  // namespace fireline
