#include "lineage/graph/stored_writes.h"

#include <iterator>
#include <map>

#include "lineage/fields.h"
#include "lineage/job_names.h"
#include "lineage/place.h"

namespace fireline::lineage {
namespace {

/// A table's name, or else its folder, so that every day's partition is one dataset.
std::string ShownName(const NamedDataset& dataset) {
  if (!dataset.table.empty()) return dataset.table;
  if (dataset.location.empty()) return dataset.platform + ':' + dataset.in_space;
  const Location named = Location::Parse(
      dataset.space + (dataset.space.contains("://") ? "/" : ":") + dataset.in_space);
  return std::string(WithoutPartitions(named.ToString()));
}

Json StoredNames(const NamedDataset& dataset) {
  return {{"name", ShownName(dataset)},
          {"urn", dataset.urn},
          {"location", WithoutPartitions(dataset.location)}};
}

Json StoredOrigins(const Origins& origins, const Datasets& inputs) {
  Json stored = Json::array();
  for (const Origin& origin : origins) {
    stored.push_back({{"input", std::distance(inputs.begin(), inputs.find(origin.dataset))},
                      {"column", origin.column},
                      {"step", SubtypeOf(origin.step)}});
  }
  return stored;
}

}  // namespace

std::vector<StoredWrite> WritesOf(const Application& application, const Execution& execution) {
  std::vector<StoredWrite> writes;
  if (execution.failed) return writes;
  for (const Output& output : execution.outputs) {
    Json details = {{"application", application.id},
                    {"output", StoredNames(*output.dataset)},
                    {"inputs", Json::array()},
                    {"columns", Json::object()},
                    {"rows", StoredOrigins(output.of_rows, output.inputs)},
                    {"partial", output.is_partial}};
    for (const NamedDataset* input : output.inputs)
      details["inputs"].push_back(StoredNames(*input));
    // Masking may give two columns one name.
    std::map<std::string, Origins> by_name;
    for (const OutputColumn& column : output.columns)
      by_name[column.name].insert_range(column.origins);
    for (const auto& [name, origins] : by_name)
      details["columns"][name] = StoredOrigins(origins, output.inputs);
    writes.push_back({Flow::Of(application).name, ShownName(*output.dataset), application.run_id,
                      execution.ended * 1000, Dumped(details)});
  }
  return writes;
}

}  // namespace fireline::lineage
