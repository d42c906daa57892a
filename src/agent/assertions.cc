#include "agent/assertions.h"

#include <algorithm>
#include <array>

#include "agent/queries.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/gx/suite_reader.h"
#include "report/gx/gx_report.h"
#include "report/json_writer.h"
#include "verify/suite_guard.h"

namespace fireline::agent {
namespace {

constexpr auto kTrinoExpectations = std::to_array<std::string_view>({
    "expect_column_values_to_be_null",
    "expect_column_values_to_not_be_null",
    "expect_column_values_to_be_unique",
    "expect_compound_columns_to_be_unique",
    "expect_column_values_to_be_between",
    "expect_column_values_to_match_regex",
    "expect_column_values_to_not_match_regex",
    "expect_column_values_to_match_regex_list",
    "expect_column_values_to_not_match_regex_list",
    "expect_table_row_count_to_be_between",
    "expect_table_row_count_to_equal",
});

Result<Rule> CustomSqlRule(const Assertion& assertion, const TableConfig& table, Dialect dialect,
                           std::int64_t now) {
  MetricRule count{.analyzer = FindAnalyzer(kCustomSql),
                   .conditions = {{Condition::Relation::kEquals, {"0"}}}};
  count.arguments.values["sql"] =
      Value::String(FIRELINE_TRY(CustomSqlCount(assertion.kwargs, table, dialect, now)));
  return Rule{.key = std::string(kCustomSql), .body = std::move(count)};
}

Result<Rule> ExpectationRule(const Assertion& assertion, Dialect dialect, std::int64_t now) {
  Json kwargs = assertion.kwargs;
  // Whatever an entry asks for, SparkDQAgent sends the counts and none of the failing values.
  kwargs["result_format"] = {{"result_format", "SUMMARY"}, {"partial_unexpected_count", 0}};
  const Json entry = {{"expectation_type", assertion.type}, {"kwargs", std::move(kwargs)}};
  const Json file = {{"expectation_suite_name", "agent"}, {"expectations", Json::array({entry})}};
  const FileReader no_files = [](const std::string& path) -> Result<std::string> {
    return UsageError("a config cannot name the file {}", path);
  };
  const Suite suite =
      FIRELINE_TRY(ReadGxSuite({"the config", file.dump(), {}, no_files, {}, {.now = now}}));
  FIRELINE_TRY(GuardSuite(suite, dialect, {}));
  Rule rule = std::get<Rule>(suite.entries.at(0));
  if (auto* rows = std::get_if<RowRule>(&rule.body); rows != nullptr && rows->listing)
    rows->listing->with_examples = false;
  if (const auto* unsupported = std::get_if<UnsupportedRule>(&rule.body))
    return EvaluationError("{}", unsupported->reason);
  return rule;
}

Json ExceptionInfo(const std::optional<std::string>& message) {
  return {{"raised_exception", message.has_value()},
          {"exception_message", message ? Json(*message) : Json()},
          {"exception_traceback", nullptr}};
}

std::string NameForPeople(const Assertion& assertion) {
  if (assertion.mapping_id.is_null()) return assertion.type;
  return fmt::format("{} {}", assertion.type, assertion.mapping_id.dump());
}

}  // namespace

bool SuitsTrino(const Assertion& assertion) {
  return std::ranges::contains(kTrinoExpectations, AsciiLower(assertion.type));
}

Result<Rule> RuleOf(const Assertion& assertion, const TableConfig& table, Dialect dialect,
                    std::int64_t now) {
  if (assertion.fault) return std::unexpected(*assertion.fault);
  return assertion.type == kCustomSql ? CustomSqlRule(assertion, table, dialect, now)
                                      : ExpectationRule(assertion, dialect, now);
}

AssertionResult ResultOf(const Assertion& assertion, const RuleResult& result) {
  const bool is_error = result.status == Verdict::kError;
  if (assertion.type == kCustomSql) {
    if (is_error || !result.value) return ResultOf(assertion, Error{.message = result.message});
    return ResultOfCount(assertion, result.value->integer());
  }
  AssertionResult said{.status = result.status, .name = result.name, .message = result.message};
  if (is_error) {
    // Nested as under the metric that failed, which makes a dropped column a FAILURE, not SKIPPED.
    said.result = Json::object();
    said.exception_info = {{assertion.type, ExceptionInfo(result.message)}};
  } else {
    said.result = MemberOf(ParseJson(GxResultJson(result)), "result");
    said.exception_info = ExceptionInfo({});
  }
  return said;
}

AssertionResult ResultOfCount(const Assertion& assertion, std::int64_t rows) {
  return {.status = rows == 0 ? Verdict::kPass : Verdict::kFail,
          .name = NameForPeople(assertion),
          .message = Counted(rows, "unexpected row"),
          .result = {{"observed_value", rows}},
          .exception_info = ExceptionInfo({})};
}

AssertionResult ResultOf(const Assertion& assertion, const Error& error) {
  const bool is_custom = assertion.type == kCustomSql;
  const std::string message = (is_custom ? "Invalid query: " : "") + error.message;
  return {.refused = error.kind == ErrorKind::kRefused,
          .name = NameForPeople(assertion),
          .message = error.message,
          .result = is_custom ? Json{{"observed_value", message}} : Json::object(),
          .exception_info = ExceptionInfo(message)};
}

}  // namespace fireline::agent
