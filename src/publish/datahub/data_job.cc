#include "publish/datahub/data_job.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "core/calendar.h"
#include "core/text.h"
#include "lineage/identifiers.h"
#include "lineage/job_names.h"

namespace fireline::publish {
namespace {

using lineage::Application;

Json EngineProperties(const Application& application) {
  return {{"processingEngine", "spark"},
          {"processingEngineVersion", application.spark_version},
          {"spark.master", application.settings.Text("spark.master")},
          {"spark.app.name", application.name}};
}

Json FlowInfo(const Application& application, const lineage::Flow& flow, const DataJob& job) {
  Json properties = EngineProperties(application);
  properties["appName"] = application.name;
  if (application.settings.Flag("coalesce_jobs", true)) {
    properties.update({{"appId", application.id},
                       {"sparkUser", application.user},
                       {"startedAt", FormatInstant(application.started * 1000)}});
    if (!application.attempt.empty()) properties["attemptId"] = application.attempt;
    if (application.ended) properties["finishedAt"] = FormatInstant(*application.ended * 1000);
  }
  if (!job.plan.empty()) properties["spark.logicalPlan"] = job.plan;
  return {{"name", flow.name}, {"customProperties", properties}};
}

std::vector<Json> FlowProposals(const Application& application, const lineage::Flow& flow,
                                const DataJob& job) {
  const lineage::Settings& settings = application.settings;
  std::vector proposals = {Upsert(flow.urn, "dataFlowInfo", FlowInfo(application, flow, job)),
                           Upsert(flow.urn, "status", {{"removed", false}})};
  if (!flow.instance.empty()) {
    const std::string instance = fmt::format("urn:li:dataPlatformInstance:({},{})",
                                             PlatformUrn("spark"), lineage::UrnPart(flow.instance));
    proposals.push_back(Upsert(flow.urn, "dataPlatformInstance",
                               {{"platform", PlatformUrn("spark")}, {"instance", instance}}));
  }
  const auto sorted = [&](const char* setting) {
    std::vector<std::string> items = settings.List(setting);
    std::ranges::sort(items, {}, AsciiLower);
    return items;
  };
  Json tags;
  const bool patches = settings.Flag("patch.enabled");
  for (const std::string& name : sorted("tags")) {
    const std::string urn = "urn:li:tag:" + lineage::UrnPart(name);
    const Json tag = {{"tag", urn}};
    tags.push_back(patches ? Json{{"op", "add"}, {"path", "/tags" + PathStep(urn)}, {"value", tag}}
                           : tag);
  }
  if (!tags.empty()) {
    proposals.push_back(patches ? Patch(flow.urn, "globalTags", tags)
                                : Upsert(flow.urn, "globalTags", {{"tags", tags}}));
  }
  std::vector<std::string> domains = sorted("domains");
  std::erase_if(domains, [](const std::string& urn) { return !urn.starts_with("urn:li:domain:"); });
  if (!domains.empty()) proposals.push_back(Upsert(flow.urn, "domains", {{"domains", domains}}));
  return proposals;
}

std::vector<Json> RunProposals(const std::string& job_urn, const DataJob& job) {
  const std::string urn = "urn:li:dataProcessInstance:" + job.run_id;
  const auto urns = [](const lineage::Datasets& datasets) {
    Json list = Json::array();
    for (const lineage::NamedDataset* dataset : datasets) list.push_back(dataset->urn);
    return list;
  };
  const auto of_run = [&](const std::string& aspect, const Json& value) {
    return Upsert(urn, "dataProcessInstance" + aspect, value);
  };
  std::vector proposals = {
      of_run("Properties", {{"name", job.run_id},
                            {"created", Stamp(job.started)},
                            {"customProperties", Json::object()}}),
      of_run("Relationships", {{"parentTemplate", job_urn}, {"upstreamInstances", Json::array()}}),
      of_run("Input", {{"inputs", urns(job.inputs)}}),
      of_run("Output", {{"outputs", urns(job.outputs)}}),
      of_run("RunEvent", {{"timestampMillis", job.started}, {"status", "STARTED"}})};
  if (!job.is_over) return proposals;
  const Json result = {{"type", job.failed ? "FAILURE" : "SUCCESS"},
                       {"nativeResultType", job.failed ? "FAIL" : "COMPLETE"}};
  proposals.push_back(of_run(
      "RunEvent", {{"timestampMillis", job.ended}, {"status", "COMPLETE"}, {"result", result}}));
  return proposals;
}

}  // namespace

void DataJob::Add(const lineage::Execution& execution) {
  failed |= execution.failed;
  ended = execution.ended;
  if (plan.empty()) plan = execution.plan;
  properties.insert_range(execution.properties);
  inputs.insert_range(execution.inputs);
  for (const lineage::Output& output : execution.outputs) {
    outputs.insert(output.dataset);
    std::map<std::string, ColumnLineage> latest;
    for (const lineage::OutputColumn& column : output.columns) {
      ColumnLineage lineage;
      std::set<std::string> steps;
      for (const lineage::Origins* origins : {&column.origins, &output.of_rows}) {
        for (const lineage::Origin& origin : *origins) {
          lineage.upstreams.insert(lineage::ColumnUrn(*origin.dataset, origin.column));
          steps.insert(fmt::format("{}:{}", TypeOf(origin.step), SubtypeOf(origin.step)));
        }
      }
      if (steps.empty()) continue;
      lineage.operation = fmt::to_string(fmt::join(steps, ","));
      if (!execution.sql.empty())
        lineage.operation = "-- " + lineage.operation + '\n' + execution.sql;
      latest[lineage::ColumnUrn(*output.dataset, column.name)] = std::move(lineage);
    }
    if (!latest.empty()) columns[output.dataset->urn] = std::move(latest);
  }
}

std::vector<Json> ProposalsOf(const Application& application, const DataJob& job) {
  const lineage::Flow flow = lineage::Flow::Of(application);
  const std::string urn = flow.JobUrn(job.id);
  Json properties = EngineProperties(application);
  for (const auto& [name, value] : job.properties) properties[name] = value;

  std::vector<Json> proposals = FlowProposals(application, flow, job);
  proposals.append_range(DatasetProposals(job, application.settings));
  proposals.push_back(Upsert(urn, "dataJobInfo",
                             {{"name", job.name},
                              {"type", {{"string", "spark"}}},
                              {"flowUrn", flow.urn},
                              {"created", {{"time", job.started}}},
                              {"customProperties", properties}}));
  proposals.push_back(Upsert(urn, "status", {{"removed", false}}));
  proposals.append_range(EdgeProposals(urn, job, application.settings));
  proposals.append_range(RunProposals(urn, job));
  return proposals;
}

}  // namespace fireline::publish
