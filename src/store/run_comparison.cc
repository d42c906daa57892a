#include "store/run_comparison.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "rules/metric_identity.h"

namespace fireline {
namespace {

/// Pairs the items that have one key, and keeps the pairs that are not the same.
template <class Item, class Key, class Same>
std::vector<Change<Item>> ChangesBetween(const std::vector<Item>& before,
                                         const std::vector<Item>& after, Key key, Same same) {
  std::map<std::string, const Item*> earlier;
  for (const Item& item : before) earlier.emplace(std::invoke(key, item), &item);
  std::set<std::string> later;
  std::vector<Change<Item>> changes;
  for (const Item& item : after) {
    if (!later.insert(std::invoke(key, item)).second) continue;
    const auto found = earlier.find(std::invoke(key, item));
    if (found == earlier.end()) {
      changes.push_back({std::nullopt, item});
    } else if (!same(*found->second, item)) {
      changes.push_back({*found->second, item});
    }
  }
  for (const Item& item : before) {
    if (!later.contains(std::invoke(key, item))) changes.push_back({item, std::nullopt});
  }
  return changes;
}

template <class Item>
std::int64_t CountUnchanged(const std::vector<Item>& after,
                            const std::vector<Change<Item>>& changes) {
  return std::ssize(after) - std::ranges::count_if(changes, [](const auto& change) {
           return change.after.has_value();
         });
}

/// The names of the columns that `other` has too, in their own order.
std::vector<std::string> SharedNames(const StoredRun& run, const StoredRun& other) {
  std::set<std::string> others;
  for (const StoredColumn& column : other.columns) others.insert(column.name);
  std::vector<std::string> names;
  for (const StoredColumn& column : run.columns) {
    if (others.contains(column.name)) names.push_back(column.name);
  }
  return names;
}

}  // namespace

RunComparison CompareRuns(const StoredRun& before, const StoredRun& after) {
  RunComparison comparison{before.summary, after.summary};
  if (!before.columns.empty() && !after.columns.empty()) {
    comparison.columns = ChangesBetween(before.columns, after.columns, &StoredColumn::name,
                                        [](const StoredColumn& left, const StoredColumn& right) {
                                          return left.type == right.type;
                                        });
    comparison.columns_reordered = SharedNames(before, after) != SharedNames(after, before);
  }
  comparison.verdicts =
      ChangesBetween(before.report.results, after.report.results, &RuleResult::id,
                     [](const RuleResult& left, const RuleResult& right) {
                       return left.status == right.status && StatusOf(left) == StatusOf(right);
                     });
  comparison.metrics = ChangesBetween(
      before.report.metrics, after.report.metrics, IdentityOf,
      [](const Metric& left, const Metric& right) { return left.value == right.value; });
  comparison.same_verdicts = CountUnchanged(after.report.results, comparison.verdicts);
  comparison.same_metrics = CountUnchanged(after.report.metrics, comparison.metrics);
  return comparison;
}

}  // namespace fireline
