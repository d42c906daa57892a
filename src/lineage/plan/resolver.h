#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "lineage/naming.h"
#include "lineage/plan/scope.h"

namespace fireline::lineage {

/// Finds the lineage of an application's analyzed plans, one after another.
class PlanResolver {
 public:
  /// `unknown` is told the class of each node under a write whose columns cannot be followed.
  PlanResolver(Naming& naming, std::function<void(const std::string&)> unknown)
      : naming_(naming), unknown_(std::move(unknown)) {}

  /// `more` is what the executions within this one tell of its target.
  NodeLineage Resolve(const DumpedPlan& plan, const Place& more, bool is_checkpoint);

 private:
  struct EarlierResult {
    NodeLineage rows;
    bool is_checkpoint = false;
  };

  /// Null if it is the RDD of no result that is known.
  const NodeLineage* LineageOfRdd(const DumpedPlan& plan, std::size_t node);
  void Remember(const std::vector<std::int64_t>& ids, EarlierResult result);

  Naming& naming_;
  std::function<void(const std::string&)> unknown_;
  /// A checkpoint, or the frame of `foreachBatch`, is an RDD with the ids of an earlier result.
  std::map<std::vector<std::int64_t>, EarlierResult> results_;
  /// Those that were met, by the RDD's own id: a second use in one plan has new ids for its
  /// columns.
  std::map<std::int64_t, NodeLineage> rdds_;
};

/// Applies what a node of Spark's own operators does to its columns and rows.
void ApplyOperator(const DumpedPlan& plan, std::size_t node, Scope& scope);

/// Adds a write's outputs to the node's lineage.
void ApplyWrite(const DumpedPlan& plan, std::size_t node, const std::vector<NamedDataset*>& targets,
                Scope& scope);

}  // namespace fireline::lineage
