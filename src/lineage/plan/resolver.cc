#include "lineage/plan/resolver.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "lineage/jdbc_names.h"

namespace fireline::lineage {
namespace {

constexpr std::size_t kMostRememberedResults = 1000;

std::vector<std::int64_t> OutputIds(const DumpedPlan& plan, std::size_t node) {
  std::vector<std::int64_t> ids;
  for (const std::size_t attribute : plan.Parts(node, "output"))
    ids.push_back(IntegerAt(plan[attribute], "id"));
  return ids;
}

bool MakesItsOwnRows(std::string_view kind) {
  return kind == "LocalRelation" || kind == "OneRowRelation" || kind == "Range" ||
         kind == "EmptyRelation";
}

/// Before Spark 4, a micro-batch tells only of its files.
void WidenToFolders(Place& place) {
  for (std::string& path : place.paths)
    path = WithoutPartitions(std::filesystem::path(path).parent_path().string());
}

void ReadLeaf(const DumpedPlan& plan, std::size_t node, const std::vector<NamedDataset*>& datasets,
              bool has_their_columns, Scope& scope) {
  scope.Of(node).inputs.insert_range(datasets);
  if (!has_their_columns) return;
  std::vector<DatasetColumn> columns;
  for (const std::size_t attribute : plan.Parts(node, "output")) {
    columns.emplace_back(TextAt(plan[attribute], "name"), TextAt(plan[attribute], "type"));
    Origins origins;
    for (const NamedDataset* dataset : datasets) origins.emplace(dataset, columns.back().name);
    scope.Define(attribute, std::move(origins));
  }
  // A later read may be pruned, or have hidden columns added.
  for (NamedDataset* dataset : datasets) {
    if (dataset->columns.empty()) dataset->columns = columns;
  }
}

}  // namespace

const NodeLineage* PlanResolver::LineageOfRdd(const DumpedPlan& plan, std::size_t node) {
  if (plan.KindOf(node) != "LogicalRDD") return nullptr;
  const std::vector<std::int64_t> ids = OutputIds(plan, node);
  const std::int64_t rdd = IntegerAt(plan[node], "rddId", -1);
  if (const auto met = rdds_.find(rdd);
      met != rdds_.end() && met->second.columns.size() == ids.size())
    return &met->second;
  const auto earlier = results_.find(ids);
  if (earlier == results_.end()) return nullptr;
  if (rdds_.size() >= kMostRememberedResults) rdds_.erase(rdds_.begin());
  if (rdd >= 0) rdds_[rdd] = earlier->second.rows;
  return &earlier->second.rows;
}

// Queries that only select and filter share their ids, so a mere read displaces no checkpoint.
void PlanResolver::Remember(const std::vector<std::int64_t>& ids, EarlierResult result) {
  if (results_.size() >= kMostRememberedResults) results_.erase(results_.begin());
  EarlierResult& kept = results_[ids];
  if (result.is_checkpoint || !kept.is_checkpoint) kept = std::move(result);
}

NodeLineage PlanResolver::Resolve(const DumpedPlan& plan, const Place& more, bool is_checkpoint) {
  if (plan.size() == 0) return {};
  const std::size_t root = plan.size() - 1;
  const bool is_stream = plan.KindOf(root).starts_with("WriteToMicroBatch");
  Scope scope(plan);
  std::set<std::string> unknown;
  for (std::size_t node = 0; node < plan.size(); ++node) {
    if (!plan.IsPlan(node)) continue;
    const std::string kind = plan.KindOf(node);
    NodeLineage& rows = scope.Of(node);
    if (Place source = plan.SourceOf(node); !source.empty()) {
      if (is_stream && !plan[node].contains("stream") && !source.paths.empty() &&
          std::filesystem::path(source.paths.front()).has_extension())
        WidenToFolders(source);
      ReadLeaf(plan, node, naming_.DatasetsAt(source),
               source.jdbc_table.empty() || IsJdbcTable(source.jdbc_table), scope);
    } else if (const NodeLineage* earlier = LineageOfRdd(plan, node)) {
      rows = *earlier;
      continue;
    } else if (Place target = plan.TargetOf(node); !target.empty()) {
      target.Complete(more);
      ApplyWrite(plan, node, naming_.DatasetsAt(target), scope);
      continue;
    } else {
      ApplyOperator(plan, node, scope);
    }
    for (const std::size_t attribute : plan.Parts(node, "output")) {
      if (!scope.Find(attribute)) {
        scope.Define(attribute, {});
        rows.is_partial |= !MakesItsOwnRows(kind);
        if (!MakesItsOwnRows(kind)) unknown.insert(kind);
      }
      rows.columns.push_back(scope.Find(attribute));
    }
  }
  const NodeLineage& result = scope.Of(root);
  if (!result.outputs.empty()) {
    std::ranges::for_each(unknown, unknown_);
  } else if (!result.inputs.empty()) {
    Remember(OutputIds(plan, root), {result, is_checkpoint});
  }
  return result;
}

}  // namespace fireline::lineage
