#include "publish/datahub/data_job.h"

namespace fireline::publish {
namespace {

constexpr double kConfidence = 0.5;

Json EdgesTo(const lineage::Datasets& datasets, std::int64_t time) {
  Json edges = Json::array();
  for (const lineage::NamedDataset* dataset : datasets)
    edges.push_back({{"destinationUrn", dataset->urn}, {"lastModified", Stamp(time)}});
  return edges;
}

Json WholeEdges(const DataJob& job) {
  Json columns = Json::array();
  for (const auto& [dataset, of_dataset] : job.columns) {
    for (const auto& [column, lineage] : of_dataset) {
      columns.push_back({{"upstreamType", "FIELD_SET"},
                         {"upstreams", lineage.upstreams},
                         {"downstreamType", "FIELD_SET"},
                         {"downstreams", Json::array({column})},
                         {"confidenceScore", kConfidence},
                         {"transformOperation", lineage.operation}});
    }
  }
  return {{"inputDatasets", Json::array()},
          {"outputDatasets", Json::array()},
          {"inputDatasetEdges", EdgesTo(job.inputs, job.ended)},
          {"outputDatasetEdges", EdgesTo(job.outputs, job.ended)},
          {"inputDatajobs", job.parent.empty() ? Json::array() : Json::array({job.parent})},
          {"fineGrainedLineages", columns}};
}

std::vector<std::string> ColumnPaths(const std::map<std::string, DataJob::ColumnLineage>& columns) {
  std::vector<std::string> paths;
  for (const auto& [column, lineage] : columns) {
    for (const std::string& upstream : lineage.upstreams) {
      paths.push_back("/fineGrainedLineages" + PathStep(lineage.operation) + PathStep(column) +
                      "/NONE" + PathStep(upstream));
    }
  }
  return paths;
}

Json AddedEdges(const DataJob& job) {
  Json operations;
  const auto add = [&](const std::string& path, const Json& value) {
    operations.push_back({{"op", "add"}, {"path", path}, {"value", value}});
  };
  const auto add_edge = [&](const std::string& list, const std::string& urn) {
    add(list + PathStep(urn), {{"destinationUrn", urn},
                               {"created", Stamp(job.ended)},
                               {"lastModified", Stamp(job.ended)}});
  };
  for (const lineage::NamedDataset* input : job.inputs) add_edge("/inputDatasetEdges", input->urn);
  for (const lineage::NamedDataset* output : job.outputs)
    add_edge("/outputDatasetEdges", output->urn);
  if (!job.parent.empty()) add_edge("/inputDatajobEdges", job.parent);
  for (const auto& [dataset, columns] : job.columns) {
    for (const std::string& path : ColumnPaths(columns))
      add(path, {{"confidenceScore", kConfidence}});
  }
  return operations;
}

/// Early agents hung lineage on the datasets themselves.
Json LegacyCleanup(const DataJob& job, const std::string& dataset, bool patches) {
  if (!patches) {
    return Upsert(dataset, "upstreamLineage",
                  {{"upstreams", Json::array()}, {"fineGrainedLineages", Json::array()}});
  }
  std::vector<std::string> paths;
  for (const lineage::NamedDataset* input : job.inputs)
    paths.push_back("/upstreams" + PathStep(input->urn));
  paths.append_range(ColumnPaths(job.columns.at(dataset)));
  Json operations;
  for (const std::string& path : paths) operations.push_back({{"op", "remove"}, {"path", path}});
  return Patch(dataset, "upstreamLineage", operations);
}

}  // namespace

std::vector<Json> EdgeProposals(const std::string& job_urn, const DataJob& job,
                                const lineage::Settings& settings) {
  std::vector<Json> proposals;
  const bool patches = settings.Flag("patch.enabled");
  if (!patches) {
    proposals.push_back(Upsert(job_urn, "dataJobInputOutput", WholeEdges(job)));
  } else if (const Json operations = AddedEdges(job); !operations.empty()) {
    proposals.push_back(Patch(job_urn, "dataJobInputOutput", operations));
  }
  if (!settings.Flag("legacyLineageCleanup.enabled")) return proposals;
  for (const auto& [dataset, columns] : job.columns)
    proposals.push_back(LegacyCleanup(job, dataset, patches));
  return proposals;
}

}  // namespace fireline::publish
