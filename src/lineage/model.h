#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lineage/settings.h"

namespace fireline::lineage {

struct DatasetColumn {
  std::string name;
  std::string type;  ///< Spark's; empty if it is not known.

  bool operator==(const DatasetColumn&) const = default;
};

/// A dataset under each of its names.
struct NamedDataset {
  std::string platform;
  std::string name;  ///< DataHub's, with any platform instance.
  std::string env;
  std::string urn;
  std::string space;     ///< OpenLineage's namespace,
  std::string in_space;  ///< and its name there.
  std::string table;     ///< If it is one, `db.table`.
  std::string location;  ///< If it has files, their whole path.
  std::vector<DatasetColumn> columns;
};

/// How a column bears on another. The direct ones come first, weakest first.
enum class Step {
  kIdentity,
  kTransformation,
  kAggregation,
  kConditional,
  kWindow,
  kFilter,
  kJoin,
  kGroupBy,
  kSort
};

inline constexpr auto kStepNames =
    std::to_array<std::string_view>({"IDENTITY", "TRANSFORMATION", "AGGREGATION", "CONDITIONAL",
                                     "WINDOW", "FILTER", "JOIN", "GROUP_BY", "SORT"});

constexpr bool IsDirect(Step step) { return step <= Step::kAggregation; }
constexpr std::string_view SubtypeOf(Step step) { return kStepNames.at(static_cast<int>(step)); }
constexpr std::string_view TypeOf(Step step) { return IsDirect(step) ? "DIRECT" : "INDIRECT"; }

/// Two steps in a row as one. An indirect step nearer the output wins.
constexpr Step Chained(Step outer, Step inner) {
  return IsDirect(outer) && inner > outer ? inner : outer;
}

/// A column of an input, and how it reaches an output.
struct Origin {
  const NamedDataset* dataset = nullptr;
  std::string column;
  Step step = Step::kIdentity;
  bool masking = false;  ///< Whether its values cannot be read from the output.

  bool operator<(const Origin& other) const {
    return std::tie(dataset->urn, column, step, masking) <
           std::tie(other.dataset->urn, other.column, other.step, other.masking);
  }
};

using Origins = std::set<Origin>;

/// Adds the origins as they are after one more step.
inline void AddThrough(Origins& target, const Origins& origins, Step step, bool masking = false) {
  for (const Origin& each : origins)
    target.emplace(each.dataset, each.column, Chained(step, each.step), masking || each.masking);
}

struct ByUrn {
  bool operator()(const NamedDataset* left, const NamedDataset* right) const {
    return left->urn < right->urn;
  }
};
using Datasets = std::set<const NamedDataset*, ByUrn>;

struct OutputColumn {
  std::string name;
  Origins origins;
};

struct Output {
  const NamedDataset* dataset = nullptr;
  std::vector<OutputColumn> columns;
  Origins of_rows;  ///< What filters, joins, groups or sorts the whole output.
  Datasets inputs;
  bool is_partial = false;  ///< Whether some columns may have origins that are not listed.
};

/// One query, micro-batch or RDD job. Times are milliseconds since 1970.
struct Execution {
  std::string run_id;
  std::string node;  ///< The root of its physical plan.
  std::int64_t started = 0;
  std::int64_t ended = 0;
  bool failed = false;
  std::string sql;   ///< Without its strings.
  std::string plan;  ///< As JSON, if the settings ask for it.
  std::map<std::string, std::string> properties;
  Datasets inputs;
  std::vector<Output> outputs;
};

struct Application {
  std::string run_id;
  std::string name;
  std::string id;
  std::string attempt;
  std::string user;
  std::string spark_version;
  std::int64_t started = 0;
  std::optional<std::int64_t> ended;
  Settings settings;
};

}  // namespace fireline::lineage
