#include "report/gx/gx_report.h"

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "report/gx/result_fields.h"
#include "report/json_writer.h"
#include "rules/trace.h"

namespace fireline {
namespace {

using SuitePtr = std::shared_ptr<const ExpectationSuite>;

const Expectation* ExpectationOf(const RuleResult& result) {
  return result.trace ? result.trace->rule.expectation.get() : nullptr;
}

/// A rule that was not written as an expectation is told as a custom one.
Expectation AsExpectation(const RuleResult& result, const SuitePtr& suite) {
  if (const Expectation* written = ExpectationOf(result)) return *written;
  JsonObject kwargs;
  if (result.columns.size() == 1) kwargs.Text("column", result.columns[0]);
  if (result.columns.size() > 1) {
    kwargs.Json("column_list", JsonList(result.columns, JsonString));
  }
  return {.type = "fireline_" + result.rule,
          .filled_kwargs = kwargs.ToString(),
          .extras = {{"description", JsonString(result.name)}},
          .shape = Expectation::Shape::kAllRows,
          .suite = suite};
}

std::string ConfigJson(const RuleResult& result, const Expectation& expectation) {
  const bool is_legacy = expectation.suite->is_legacy;
  std::string kwargs = expectation.filled_kwargs;
  // In a YAML suite, the column is where the rule stands.
  if (result.columns.size() == 1 && !kwargs.contains("\"column\":") &&
      !kwargs.contains("\"column_list\":"))
    kwargs.insert(1, "\"column\":" + JsonString(result.columns[0]) + (kwargs == "{}" ? "" : ","));
  JsonObject config;
  config.Text(is_legacy ? "expectation_type" : "type", expectation.type).Json("kwargs", kwargs);
  if (!std::ranges::contains(std::views::keys(expectation.extras), "meta"))
    config.Json("meta", "{}");
  for (const auto& [key, json] : expectation.extras) {
    // Each version's loader refuses the other's keys.
    if (key == "meta" || (key == "ge_cloud_id") == is_legacy) config.Json(key, json);
  }
  return config.ToString();
}

bool Succeeded(const RuleResult& result) {
  return result.status == Verdict::kPass || result.status == Verdict::kSkipped;
}

std::string EntryJson(const RuleResult& result, const SuitePtr& suite) {
  const Expectation expectation = AsExpectation(result, suite);
  const bool raised = result.status == Verdict::kError;
  return JsonObject()
      .Json("success", Succeeded(result) ? "true" : "false")
      .Json("expectation_config", ConfigJson(result, expectation))
      .Json("result", raised ? "{}" : gx::ResultFields(result, expectation))
      .Json("meta", "{}")
      .Json("exception_info",
            JsonObject()
                .Json("raised_exception", raised ? "true" : "false")
                .Json("exception_message", raised ? JsonString(result.message) : "null")
                .Json("exception_traceback", "null")
                .ToString())
      .ToString();
}

std::string StatisticsJson(std::int64_t evaluated, std::int64_t successful) {
  const Value percent =
      evaluated == 0
          ? Value()
          : Value::Double(static_cast<double>(successful) / static_cast<double>(evaluated) * 100);
  return JsonObject()
      .CountIfAny("evaluated_expectations", evaluated)
      .CountIfAny("successful_expectations", successful)
      .CountIfAny("unsuccessful_expectations", evaluated - successful)
      .Json("success_percent", JsonValue(percent))
      .ToString();
}

std::string MetaJson(const Report& report, const ExpectationSuite& suite) {
  JsonObject meta;
  meta.Text("expectation_suite_name", report.suite);
  if (suite.now != 0) {
    const std::string time = gx::PythonTime(suite.now);
    meta.Json("run_id",
              JsonObject().Json("run_name", "null").Text("run_time", time + "+00:00").ToString())
        .Text("validation_time", ReplaceAll(ReplaceAll(time, "-", ""), ":", "") +
                                     (time.contains('.') ? "Z" : ".000000Z"));
  }
  meta.Json(
      "batch_spec",
      JsonObject().Text("data_asset_name", report.source).Text("engine", report.engine).ToString());
  meta.Json("notes", JsonList(report.notes, JsonString));
  return meta.ToString();
}

}  // namespace

std::string GxResultJson(const RuleResult& result) {
  return EntryJson(result, std::make_shared<const ExpectationSuite>());
}

std::string RenderGx(const Report& report) {
  const auto written = std::ranges::find_if(report.results, ExpectationOf);
  const SuitePtr suite = written != report.results.end()
                             ? ExpectationOf(*written)->suite
                             : std::make_shared<const ExpectationSuite>();
  std::vector<std::string> results;
  for (const RuleResult& result : report.results) results.push_back(EntryJson(result, suite));
  const std::int64_t successful = std::ranges::count_if(report.results, Succeeded);
  JsonObject object;
  object.Json("success", successful == std::ssize(results) ? "true" : "false");
  if (!suite->is_legacy) object.Text("suite_name", report.suite);
  return object.Json("results", JsonArray(results, 2))
             .Json("statistics", StatisticsJson(std::ssize(results), successful))
             .Json(suite->is_legacy ? "evaluation_parameters" : "suite_parameters",
                   suite->parameters)
             .Json("meta", MetaJson(report, *suite))
             .ToString(0) +
         '\n';
}

}  // namespace fireline
