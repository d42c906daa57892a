#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "lineage/fields.h"
#include "lineage/place.h"

namespace fireline::lineage {

/// The listener's list of nodes. A node may name only earlier ones, so nothing here can loop.
class DumpedPlan {
 public:
  explicit DumpedPlan(const Json& nodes) : nodes_(nodes) {}

  [[nodiscard]] std::size_t size() const { return nodes_.is_array() ? nodes_.size() : 0; }
  [[nodiscard]] const Json& operator[](std::size_t node) const { return nodes_[node]; }
  /// Its class in Spark.
  [[nodiscard]] std::string KindOf(std::size_t node) const { return TextAt(nodes_[node], "_"); }
  [[nodiscard]] bool IsPlan(std::size_t node) const { return nodes_[node].contains("children"); }

  /// The nodes in a field, however its lists nest.
  [[nodiscard]] std::vector<std::size_t> Parts(std::size_t node, std::string_view field) const;
  [[nodiscard]] std::optional<std::size_t> Part(std::size_t node, std::string_view field) const;
  [[nodiscard]] static std::vector<std::size_t> PartsIn(std::size_t node, const Json& value);

  /// What a leaf reads.
  [[nodiscard]] Place SourceOf(std::size_t node) const;
  /// What a node writes; empty if it is no write.
  [[nodiscard]] Place TargetOf(std::size_t node) const;
  /// The node that stands for the table that a write changes, if it has one.
  [[nodiscard]] std::optional<std::size_t> TargetLeafOf(std::size_t node) const;

 private:
  const Json& nodes_;
};

}  // namespace fireline::lineage
