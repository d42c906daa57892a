#include "publish/openlineage.h"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/calendar.h"
#include "lineage/job_names.h"
#include "publish/checked.h"

namespace fireline::publish {
namespace {

constexpr const char* kProducer = "urn:fireline";

Json Facet(const char* version, const char* name, const Json& fields) {
  Json facet = {
      {"_producer", kProducer},
      {"_schemaURL",
       fmt::format("https://openlineage.io/spec/facets/{0}/{1}.json#/$defs/{1}", version, name)}};
  facet.update(fields);
  return facet;
}

Json RunEvent(const char* type, std::int64_t time, const std::string& run, const std::string& space,
              const std::string& job) {
  return {{"eventType", type},
          {"eventTime", FormatInstant(time * 1000)},
          {"producer", kProducer},
          {"schemaURL", "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent"},
          {"run", {{"runId", run}}},
          {"job", {{"namespace", space}, {"name", job}}},
          {"inputs", Json::array()},
          {"outputs", Json::array()}};
}

Json NameInOpenLineage(const lineage::NamedDataset& dataset) {
  return {{"namespace", dataset.space}, {"name", dataset.in_space}};
}

Json DatasetWithSchema(const lineage::NamedDataset& dataset) {
  Json json = NameInOpenLineage(dataset);
  Json fields;
  for (const auto& [name, type] : dataset.columns)
    fields.push_back({{"name", name}, {"type", type}});
  if (!fields.empty())
    json["facets"]["schema"] = Facet("1-1-1", "SchemaDatasetFacet", {{"fields", fields}});
  return json;
}

Json InputFields(const lineage::Origins& origins) {
  Json fields = Json::array();
  const lineage::Origin* last = nullptr;
  for (const lineage::Origin& origin : origins) {
    if (last == nullptr || last->dataset != origin.dataset || last->column != origin.column)
      fields.emplace_back(NameInOpenLineage(*origin.dataset))["field"] = origin.column;
    fields.back()["transformations"].push_back({{"type", TypeOf(origin.step)},
                                                {"subtype", SubtypeOf(origin.step)},
                                                {"description", ""},
                                                {"masking", origin.masking}});
    last = &origin;
  }
  return fields;
}

Json OutputDataset(const lineage::Output& output) {
  Json json = DatasetWithSchema(*output.dataset);
  if (output.columns.empty()) return json;
  Json fields;
  for (const auto& [name, origins] : output.columns)
    fields[name]["inputFields"] = InputFields(origins);
  json["facets"]["columnLineage"] =
      Facet("1-2-0", "ColumnLineageDatasetFacet",
            {{"fields", fields}, {"dataset", InputFields(output.of_rows)}});
  return json;
}

Json QualityAssertions(const Checked& checked) {
  Json assertions = Json::array();
  for (const RuleResult& result : checked.report.results) {
    if (result.status == Verdict::kSkipped) continue;
    Json& assertion = assertions.emplace_back(
        Json{{"assertion", result.rule},
             {"success", result.status == Verdict::kPass},
             {"name", result.name},
             {"severity", result.severity == Severity::kError ? "error" : "warn"},
             {"description", result.message}});
    if (result.columns.size() == 1) assertion["column"] = checked.FieldOf(result.columns.front());
    if (result.value) assertion["actual"] = result.value->ToString();
  }
  return Facet("1-1-0", "DataQualityAssertionsDatasetFacet", {{"assertions", assertions}});
}

Json QualityMetrics(const Checked& checked) {
  static const std::map<std::string, const char*> keys = {{"Nulls", "nullCount"},
                                                          {"CountDistinct", "distinctCount"},
                                                          {"Sum", "sum"},
                                                          {"Minimum", "min"},
                                                          {"Maximum", "max"}};
  Json columns = Json::object();
  for (const auto& [column, metrics] : checked.ColumnMetrics()) {
    for (const auto& [name, value] : metrics) {
      if (!value.type().IsNumeric()) continue;
      const Json number =
          value.type().IsIntegral() ? Json(value.integer()) : Json(value.ToDouble());
      if (keys.contains(name)) columns[column][keys.at(name)] = number;
      if (name.contains("Quantile") && name.contains('-'))
        columns[column]["quantiles"][name.substr(name.find('-') + 1)] = number;
    }
  }
  return Facet("1-0-3", "DataQualityMetricsInputDatasetFacet",
               {{"rowCount", checked.report.rows}, {"columnMetrics", columns}});
}

}  // namespace

std::vector<Json> OpenLineageEvents(const lineage::Application& application,
                                    const lineage::Execution& execution) {
  const std::string space = application.settings.Text("spark.openlineage.namespace", "default");
  Json start = RunEvent("START", execution.started, execution.run_id, space,
                        JobNameOf(application, execution));
  start["run"]["facets"]["parent"] =
      Facet("1-1-0", "ParentRunFacet",
            {{"run", {{"runId", application.run_id}}},
             {"job", {{"namespace", space}, {"name", lineage::Flow::Of(application).name}}}});
  if (!execution.sql.empty())
    start["job"]["facets"]["sql"] = Facet("1-1-0", "SQLJobFacet", {{"query", execution.sql}});
  for (const lineage::NamedDataset* input : execution.inputs)
    start["inputs"].push_back(DatasetWithSchema(*input));
  for (const lineage::Output& output : execution.outputs)
    start["outputs"].push_back(OutputDataset(output));
  Json end = start;
  end["eventType"] = execution.failed ? "FAIL" : "COMPLETE";
  end["eventTime"] = FormatInstant(execution.ended * 1000);
  return {std::move(start), std::move(end)};
}

std::vector<Json> OpenLineageQuality(const Checked& checked, const std::string& space) {
  const std::string job = "fireline.check." + checked.dataset.in_space;
  Json start = RunEvent("START", checked.at, checked.run_id, space, job);
  start["inputs"].push_back(NameInOpenLineage(checked.dataset));
  Json end = start;
  end["eventType"] = checked.report.status >= RunStatus::kFail ? "FAIL" : "COMPLETE";
  Json& facets = end["inputs"][0]["inputFacets"];
  facets["dataQualityAssertions"] = QualityAssertions(checked);
  if (checked.where.empty()) facets["dataQualityMetrics"] = QualityMetrics(checked);
  return {std::move(start), std::move(end)};
}

}  // namespace fireline::publish
