#include "server/agent_outcome.h"

#include <algorithm>

#include "core/calendar.h"
#include "core/display.h"
#include "core/text.h"
#include "rules/row_wording.h"

namespace fireline::server {
namespace {

constexpr std::size_t kMostExamples = 5;
constexpr std::size_t kLongestMessage = 500;

/// Great Expectations may give one exception, or one for each metric.
std::optional<std::string> ExceptionIn(const Json& info) {
  if (MemberOf(info, "raised_exception") == true)
    return TextIn(info, "exception_message").value_or("the agent met an exception");
  if (!info.is_object()) return std::nullopt;
  for (const Json& part : info) {
    if (std::optional<std::string> message = ExceptionIn(part)) return message;
  }
  return std::nullopt;
}

std::optional<Value> ScalarOf(const Json& json) {
  if (json.is_boolean()) return Value::Boolean(json.get<bool>());
  if (json.is_number_integer() && json.get<double>() < 0x1p63)
    return Value::Integer(json.get<std::int64_t>());
  if (const std::optional<double> number = NumberIn(json)) return Value::Double(*number);
  if (json.is_string()) return Value::String(json.get<std::string>());
  return std::nullopt;
}

/// JSON has made text of the dates and times among extremes.
std::optional<Value> ObservedValue(const Json& result) {
  std::optional<Value> value = ScalarOf(MemberOf(result, "observed_value"));
  if (!value || value->type().id() != TypeId::kString) return value;
  const std::string& text = value->string();
  if (text.size() < 10 || text[4] != '-') return value;
  if (const auto days = ParseDate(text); days && text.size() == 10)
    return Value::Integer(*days, TypeId::kDate);
  const std::optional<std::int64_t> micros = ParseTimestamp(text);
  return micros ? Value::Integer(*micros, TypeId::kTimestamp) : value;
}

Outcome OutcomeOfRows(const Json& result, const Rule& rule) {
  const std::int64_t failing = *IntegerIn(result, "unexpected_count");
  // The counts come from several queries, between which a table may change.
  const std::int64_t checked =
      std::max(failing, *IntegerIn(result, "element_count") -
                            IntegerIn(result, "missing_count").value_or(0));
  const auto* row_rule = std::get_if<RowRule>(&rule.body);
  const RowWording wording = row_rule != nullptr
                                 ? WordingOf(row_rule->test, rule)
                                 : RowWording{"", "is unexpected", "are unexpected"};
  Outcome outcome{.value = Reading::OfShare(checked - failing, checked).value,
                  .checked_rows = checked,
                  .failing_rows = failing};
  if (checked == 0) {
    outcome.message = fmt::format("there are no {}s to check", wording.noun);
  } else if (failing == 0) {
    outcome.message = Counted(checked, wording.noun) + " checked, and none fails";
  } else {
    outcome.message =
        fmt::format("{} of {} {}", WithCommas(failing), Counted(checked, wording.noun),
                    failing == 1 ? wording.one_fails : wording.many_fail);
  }
  for (const Json& unexpected : MemberOf(result, "partial_unexpected_list")) {
    const std::optional<Value> example = ScalarOf(unexpected);
    if (example && outcome.examples.size() < kMostExamples &&
        !std::ranges::contains(outcome.examples, example->ToString(), &Value::ToString))
      outcome.examples.push_back(*example);
  }
  return outcome;
}

Outcome OutcomeOfObservation(const Json& result, const Rule& rule) {
  const Json& observed = MemberOf(result, "observed_value");
  if (observed.is_null()) return {.message = "the agent observed no value"};
  Outcome outcome{.message = "the agent observed " + Printable(observed.dump(), kLongestMessage)};
  if (std::holds_alternative<FreshnessRule>(rule.body)) {
    outcome.value =
        NumberIn(MemberOf(MemberOf(result, "details"), "age_seconds")).transform([](double age) {
          return Value::Double(age);
        });
  } else if (!std::holds_alternative<RowRule>(rule.body)) {
    outcome.value = ObservedValue(result);
  }
  return outcome;
}

bool CountsRows(const Json& result) {
  return IntegerIn(result, "element_count") && IntegerIn(result, "unexpected_count");
}

}  // namespace

Refusable<void> CheckResult(const Json& sent, const std::string& place) {
  const std::string status = *TextIn(sent, "status");
  if (status != "SUCCESS" && status != "FAILURE" && status != "SKIPPED") {
    return Refuse(400, "{}.status must be SUCCESS, FAILURE or SKIPPED, not {}", place,
                  Quoted(status));
  }
  const Json& result = MemberOf(MemberOf(sent, "run_event"), "result");
  if (!CountsRows(result)) return {};
  const std::int64_t rows = *IntegerIn(result, "element_count");
  const std::int64_t missing = IntegerIn(result, "missing_count").value_or(0);
  const std::int64_t failing = *IntegerIn(result, "unexpected_count");
  if (std::min({rows, missing, failing}) < 0)
    return Refuse(400, "{} has a count below zero", place);
  return {};
}

Judgement JudgementOfResult(const Json& sent, const Rule& rule) {
  const Json& event = MemberOf(sent, "run_event");
  const Json& result = MemberOf(event, "result");
  const std::string status = *TextIn(sent, "status");
  std::optional<std::string> exception = ExceptionIn(MemberOf(event, "exception_info"));
  if (!exception && status == "SKIPPED") exception = "the agent could not evaluate it";
  if (exception) {
    const std::string message = Printable(TrimBlanks(*exception), kLongestMessage);
    return {{.status = Verdict::kError, .message = message}, FailedMetrics(rule, message)};
  }
  Outcome outcome =
      CountsRows(result) ? OutcomeOfRows(result, rule) : OutcomeOfObservation(result, rule);
  outcome.status = status == "SUCCESS" ? Verdict::kPass : Verdict::kFail;
  std::vector<Metric> metrics = FailedMetrics(rule, outcome.value ? "" : outcome.message);
  for (Metric& metric : metrics) metric.value = outcome.value;
  return {std::move(outcome), std::move(metrics)};
}

}  // namespace fireline::server
