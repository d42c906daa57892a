#include "lineage/identifiers.h"
#include "publish/datahub/data_job.h"

namespace fireline::publish {
namespace {

/// The agent gives many of these no type at all.
const char* DataHubTypeOf(std::string_view type) {
  const std::string_view family = type.substr(0, type.find_first_of("(< "));
  if (family == "string" || family.ends_with("char")) return "String";
  if (family.ends_with("int") || family == "float" || family == "double" || family == "decimal")
    return "Number";
  if (family.starts_with("timestamp")) return "Time";
  if (family == "date") return "Date";
  if (family == "boolean") return "Boolean";
  if (family == "binary") return "Bytes";
  if (family == "array") return "Array";
  return family == "struct" || family == "map" ? "Map" : "Null";
}

Json SchemaMetadata(const lineage::NamedDataset& dataset) {
  Json fields = Json::array();
  Json native = Json::array();
  for (const auto& [name, type] : dataset.columns) {
    const std::string kind = std::string("com.linkedin.schema.") + DataHubTypeOf(type) + "Type";
    fields.push_back({{"fieldPath", name},
                      {"nativeDataType", type},
                      {"type", {{"type", {{kind, Json::object()}}}}}});
    native.push_back({{"name", name}, {"type", type}});
  }
  return {{"schemaName", ""},
          {"platform", PlatformUrn(dataset.platform)},
          {"version", 1},
          {"hash", ""},
          {"platformSchema",
           {{"com.linkedin.schema.MySqlDDL", {{"tableSchema", lineage::Dumped(native)}}}}},
          {"fields", fields}};
}

}  // namespace

std::vector<Json> DatasetProposals(const DataJob& job, const lineage::Settings& settings) {
  std::vector<Json> proposals;
  if (!settings.Flag("metadata.dataset.materialize")) return proposals;
  lineage::Datasets datasets = job.inputs;
  datasets.insert_range(job.outputs);
  for (const lineage::NamedDataset* dataset : datasets) {
    proposals.push_back(Upsert(dataset->urn, "datasetKey",
                               {{"platform", PlatformUrn(dataset->platform)},
                                {"name", lineage::UrnPart(dataset->name)},
                                {"origin", dataset->env}}));
    proposals.push_back(Upsert(dataset->urn, "status", {{"removed", false}}));
    if (settings.Flag("metadata.dataset.include_schema_metadata") && !dataset->columns.empty())
      proposals.push_back(Upsert(dataset->urn, "schemaMetadata", SchemaMetadata(*dataset)));
  }
  return proposals;
}

}  // namespace fireline::publish
