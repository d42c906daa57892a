#include <cmath>

#include "lineage/identifiers.h"
#include "publish/checked.h"
#include "publish/datahub/proposal.h"

namespace fireline::publish {
namespace {

const char* AggregationOf(const RuleResult& result) {
  static const std::map<std::string, const char*> known = {{"size", "ROW_COUNT"},
                                                           {"mean", "MEAN"},
                                                           {"standard_deviation", "STDDEV"},
                                                           {"minimum", "MIN"},
                                                           {"maximum", "MAX"},
                                                           {"sum", "SUM"},
                                                           {"count_distinct", "UNIQUE_COUNT"},
                                                           {"schema", "COLUMNS"},
                                                           {"not_null", "IDENTITY"}};
  return known.contains(result.rule) ? known.at(result.rule) : "_NATIVE_";
}

Json AssertionOf(const Checked& checked, const RuleResult& result) {
  Json fields = Json::array();
  for (const std::string& column : result.columns)
    fields.push_back(ColumnUrn(checked.dataset, checked.FieldOf(column)));
  const char* scope = result.columns.empty() ? "DATASET_ROWS" : "DATASET_COLUMN";
  return {{"dataset", checked.dataset.urn},
          {"scope", result.rule == "schema" ? "DATASET_SCHEMA" : scope},
          {"fields", fields},
          {"aggregation", AggregationOf(result)},
          {"operator", result.rule == "not_null" ? "NOT_NULL" : "_NATIVE_"},
          {"nativeType", result.rule},
          {"nativeParameters", {{"id", result.id}}}};
}

/// As DataHub's own tools make it.
std::string AssertionUrn(const Json& assertion) {
  nlohmann::json key = {{"platform", "fireline"}};
  for (const char* name : {"nativeType", "nativeParameters", "dataset", "fields"})
    key[name] = assertion[name];
  return "urn:li:assertion:" + lineage::Md5Hex(lineage::Dumped(key));
}

Json AssertionResult(const Checked& checked, const RuleResult& result) {
  const char* mishap = result.status == Verdict::kFail ? "FAILURE" : "ERROR";
  Json json = {{"type", result.status == Verdict::kPass ? "SUCCESS" : mishap},
               {"rowCount", checked.report.rows},
               {"nativeResults", {{"message", result.message}}}};
  if (result.failing_rows) json["unexpectedCount"] = *result.failing_rows;
  if (result.value && result.value->type().IsNumeric() && std::isfinite(result.value->ToDouble()))
    json["actualAggValue"] = result.value->ToDouble();
  return json;
}

Json DatasetProfile(const Checked& checked) {
  static const std::map<std::string, const char*> as_text = {{"Minimum", "min"},
                                                             {"Maximum", "max"},
                                                             {"Mean", "mean"},
                                                             {"StandardDeviation", "stdev"},
                                                             {"ApproxQuantile-0.5", "median"},
                                                             {"ExactQuantile-0.5", "median"}};
  Json fields = Json::array();
  for (const auto& [column, metrics] : checked.ColumnMetrics()) {
    Json field = {{"fieldPath", column}};
    for (const auto& [name, value] : metrics) {
      if (as_text.contains(name)) field[as_text.at(name)] = value.ToString();
      if (name == "Nulls") field["nullCount"] = value.integer();
      if (name == "Completeness") field["nullProportion"] = 1 - value.ToDouble();
      if (name == "CountDistinct") field["uniqueCount"] = std::llround(value.ToDouble());
      if (name == "Distinctness") field["uniqueProportion"] = value.ToDouble();
    }
    if (field.size() > 1) fields.push_back(std::move(field));
  }
  Json profile = {{"timestampMillis", checked.at},
                  {"rowCount", checked.report.rows},
                  {"fieldProfiles", fields}};
  // Without one, DataHub takes it for the whole table's.
  if (!checked.where.empty())
    profile["partitionSpec"] = {{"type", "QUERY"}, {"partition", checked.where}};
  return profile;
}

}  // namespace

std::vector<Json> DataHubQuality(const Checked& checked) {
  std::vector<Json> proposals;
  for (const RuleResult& result : checked.report.results) {
    const Json assertion = AssertionOf(checked, result);
    const std::string urn = AssertionUrn(assertion);
    proposals.push_back(
        Upsert(urn, "assertionInfo",
               {{"type", "DATASET"},
                {"description", result.name},
                {"customProperties",
                 {{"suite", checked.report.suite}, {"severity", ToString(result.severity)}}},
                {"datasetAssertion", assertion}}));
    proposals.push_back(
        Upsert(urn, "dataPlatformInstance", {{"platform", PlatformUrn("fireline")}}));
    if (result.status == Verdict::kSkipped) continue;
    proposals.push_back(Upsert(urn, "assertionRunEvent",
                               {{"timestampMillis", checked.at},
                                {"runId", checked.run_id},
                                {"assertionUrn", urn},
                                {"asserteeUrn", checked.dataset.urn},
                                {"status", "COMPLETE"},
                                {"result", AssertionResult(checked, result)}}));
  }
  proposals.push_back(Upsert(checked.dataset.urn, "datasetProfile", DatasetProfile(checked)));
  return proposals;
}

}  // namespace fireline::publish
