#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lineage/model.h"
#include "publish/datahub/proposal.h"

namespace fireline::publish {

/// One of DataHub's jobs: an execution, or all of an application's.
struct DataJob {
  struct ColumnLineage {
    std::set<std::string> upstreams;
    std::string operation;
  };

  std::string id;
  std::string name;
  std::string run_id;
  std::int64_t started = 0;
  std::int64_t ended = 0;
  bool is_over = true;
  bool failed = false;
  std::string parent;
  std::string plan;
  std::map<std::string, std::string> properties;
  lineage::Datasets inputs;
  lineage::Datasets outputs;
  /// By the URNs of a dataset and of its column.
  std::map<std::string, std::map<std::string, ColumnLineage>> columns;

  /// A dataset's latest column lineage wins, and a property's first value.
  void Add(const lineage::Execution& execution);
};

/// All that DataHub is told of a job, its flow, its run and its datasets.
std::vector<Json> ProposalsOf(const lineage::Application& application, const DataJob& job);

// Its parts.
std::vector<Json> EdgeProposals(const std::string& job_urn, const DataJob& job,
                                const lineage::Settings& settings);
std::vector<Json> DatasetProposals(const DataJob& job, const lineage::Settings& settings);

}  // namespace fireline::publish
