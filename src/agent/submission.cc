#include "agent/submission.h"

#include <algorithm>
#include <ranges>

#include "core/calendar.h"
#include "core/text.h"
#include "core/uuid.h"

namespace fireline::agent {
namespace {

std::string_view StatusOnWire(const AssertionResult& result) {
  if (result.exception_info.value("raised_exception", false)) return "SKIPPED";
  return result.status == Verdict::kPass ? "SUCCESS" : "FAILURE";
}

Json KwargsOnWire(const Assertion& assertion, const std::string& batch_id) {
  Json kwargs = assertion.kwargs;
  if (assertion.type == kCustomSql) {
    kwargs.erase("catch_exceptions");
  } else {
    kwargs["batch_id"] = batch_id;
  }
  return kwargs;
}

}  // namespace

Json StatisticsOf(std::span<const AssertionResult> results) {
  const std::int64_t all = std::ssize(results);
  const std::int64_t passed = std::ranges::count(results, Verdict::kPass, &AssertionResult::status);
  const double share = all == 0 ? 1 : static_cast<double>(passed) / static_cast<double>(all);
  return {{"evaluated_expectations", all},
          {"successful_expectations", passed},
          {"unsuccessful_expectations", all - passed},
          {"success_percent", Json::parse(fmt::format("{:.4f}", share * 100))}};
}

Submission SubmissionOf(const TableConfig& table, const SuiteConfig& suite,
                        std::span<const AssertionResult> results, std::string_view execution_type,
                        std::int64_t run_time) {
  const std::string key = NewUuid();
  const std::string batch_id = ReplaceAll(key, "-", "");
  const Json statistics = StatisticsOf(results);
  Json entries = Json::array();
  for (const auto& [assertion, result] : std::views::zip(suite.assertions, results)) {
    const Json config = {{"expectation_type", assertion.type},
                         {"kwargs", KwargsOnWire(assertion, batch_id)}};
    const Json event = {{"expectation_config", config},
                        {"result", result.result},
                        {"success", result.status == Verdict::kPass},
                        {"exception_info", result.exception_info},
                        {"statistics", statistics}};
    entries.push_back({{"assertion_mapping_id", assertion.mapping_id},
                       {"assertion_name", assertion.type},
                       {"status", StatusOnWire(result)},
                       {"run_event", event}});
  }
  const Json body = {{"table_id", suite.table_id},       {"schema_id", table.schema_id},
                     {"catalog_id", table.catalog_id},   {"test_suite_id", suite.id},
                     {"execution_type", execution_type}, {"results", std::move(entries)}};
  return {key, FormatInstant(run_time), suite.key,
          body.dump(-1, ' ', true, Json::error_handler_t::replace)};
}

}  // namespace fireline::agent
