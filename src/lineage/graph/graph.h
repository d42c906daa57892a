#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "fireline/error.h"
#include "lineage/model.h"
#include "store/runs.h"

namespace fireline::lineage {

/// A dataset of the graph, or one of its columns.
struct Spot {
  std::size_t dataset = 0;
  std::string column;  ///< Empty for the whole dataset.

  auto operator<=>(const Spot&) const = default;
};

struct JobRun {
  std::string job;
  std::string run;
  std::string application;
  std::int64_t at = 0;  ///< Microseconds since 1970.
};

struct Link {
  Spot to;
  std::set<Step> steps;  ///< None if it is known only for the tables.
  JobRun writer;         ///< Of the downstream end.

  [[nodiscard]] bool IsDirect() const { return steps.empty() || lineage::IsDirect(*steps.begin()); }
};

enum class Direction { kUpstream, kDownstream };

/// The lineage in a store. A table and its folder are one dataset.
class Graph {
 public:
  explicit Graph(std::span<const StoredWrite> writes);

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::string& NameOf(std::size_t dataset) const { return names_[dataset]; }
  /// By a table's name, a URN, or a path at or within the dataset's.
  [[nodiscard]] std::optional<std::size_t> Find(const std::string& name) const;
  /// The dataset that a run checked.
  [[nodiscard]] std::optional<std::size_t> Find(const RunSummary& run) const;
  /// `DATASET[.COLUMN]`, where the dataset may also be the end of just one's name.
  [[nodiscard]] Result<Spot> Parse(const std::string& text) const;

  /// Direct ones first, and none from a column to itself.
  [[nodiscard]] std::vector<Link> LinksOf(const Spot& spot, Direction direction) const;
  /// The last run that wrote it.
  [[nodiscard]] std::optional<JobRun> WriterOf(std::size_t dataset) const;

 private:
  struct Edge {
    Spot from;
    std::string column;  ///< Of the output; empty if it bears on every one.
    Step step;
  };
  struct Write {
    JobRun run;
    std::size_t output = 0;
    std::vector<std::size_t> inputs;
    std::vector<std::string> columns;
    std::vector<Edge> edges;
    bool is_partial = false;
  };
  using Reached = std::map<Spot, std::set<Step>>;

  std::size_t Add(const std::vector<std::string>& names);
  [[nodiscard]] std::vector<std::size_t> Matching(const std::string& name) const;
  static Reached Above(const Write& write, const Spot& spot);
  static Reached Below(const Write& write, const Spot& spot);

  std::vector<std::string> names_;
  std::map<std::string, std::size_t, std::less<>> by_name_;
  std::vector<Write> writes_;
};

/// A spot, and those that it leads to. It has branches only where it is nearest the
/// root, and is a repeat anywhere else.
struct Branch {
  Link link;
  bool is_repeat = false;
  std::vector<Branch> branches;
};

std::vector<Branch> BranchesOf(const Graph& graph, const Spot& spot, Direction direction,
                               int depth);

}  // namespace fireline::lineage
