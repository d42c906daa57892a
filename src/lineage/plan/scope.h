#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "lineage/model.h"
#include "lineage/plan/dumped_plan.h"

namespace fireline::lineage {

/// Shared, since most columns pass through most nodes unchanged.
using SharedOrigins = std::shared_ptr<const Origins>;

/// The lineage of one plan node's rows.
struct NodeLineage {
  std::vector<SharedOrigins> columns;  ///< By position; never null.
  Origins of_rows;
  Datasets inputs;
  std::vector<Output> outputs;  ///< The writes at or under the node.
  bool is_partial = false;

  /// Takes all but the columns of a node below.
  void Inherit(const NodeLineage& below);
};

/// What the attributes of a plan stand for, as the plan is read from its leaves up.
class Scope {
 public:
  explicit Scope(const DumpedPlan& plan) : plan_(plan), nodes_(plan.size()) {}

  [[nodiscard]] NodeLineage& Of(std::size_t node) { return nodes_[node]; }

  /// Ids repeat across the branches of a plan, so each node takes them from its own children.
  void Enter(std::size_t child);
  /// `attribute` is an attribute or an alias.
  void Define(std::size_t attribute, Origins origins);
  /// Null if nothing has defined it.
  [[nodiscard]] SharedOrigins Find(std::size_t attribute) const;

  /// Adds an expression's origins, after one more step. `user` gets the inputs of its subqueries.
  void Trace(std::size_t expression, Step step, Origins& target, NodeLineage& user);

 private:
  const DumpedPlan& plan_;
  std::vector<NodeLineage> nodes_;
  std::unordered_map<std::int64_t, SharedOrigins> by_id_;
};

}  // namespace fireline::lineage
