#include "verify/custom_conditions.h"

#include <algorithm>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "rules/trace.h"
#include "store/run_store.h"

namespace fireline {
namespace {

/// What follows the value in the rule's message.
std::string ClauseOf(const CustomCondition& condition, const CustomCondition::Ruling& ruling,
                     const RuleResult& result) {
  if (ruling.status == Verdict::kSkipped) return "; its history is too short to judge it";
  const bool passed = ruling.status == Verdict::kPass;
  if (ruling.expected) {
    return fmt::format(", {} expected ({})", passed ? "as" : "not as",
                       DisplayRange(ruling.expected->low, ruling.expected->high));
  }
  if (passed) return "";
  if (condition.needs_history) return ", which is not in line with its history";
  const std::string subject =
      result.checked_rows ? "; a share of " + DisplayPercent(result.value->ToDouble()) : ", which";
  return subject + " fails " + (condition.name.empty() ? "the assertion" : condition.name);
}

Status JudgeCustom(const CustomCondition& condition, const MetricHistory* history,
                   const Report& report, RuleResult& result) {
  if (!result.trace) return {};
  const auto trace = std::make_shared<RuleTrace>(*result.trace);
  trace->is_asserted = true;
  result.trace = trace;
  if (result.status != Verdict::kPass) return {};
  CustomCondition::Input input{result.value.value_or(Value()), result.trace->metrics};
  if (!result.value) {
    if (result.checked_rows) return {};  // A row rule passes on no rows.
    if (std::ranges::none_of(input.metrics, [](auto& each) { return each.value.has_value(); })) {
      result.status = Verdict::kFail;
      return {};
    }
  }
  if (condition.needs_history) {
    if (history == nullptr || !result.metric) {
      result.status = Verdict::kSkipped;
      result.message += "; it is not judged, since there is no history without a store";
      return {};
    }
    // History is kept as doubles, and the value must compare with it.
    input.value = NumberOf(input.value)
                      .transform([](double each) { return Value::Double(each); })
                      .value_or(input.value);
    for (const PastValue& past :
         FIRELINE_TRY(history->ValuesOf(report.metrics[*result.metric], {})))
      input.earlier.push_back(past.value);
  }
  const CustomCondition::Ruling ruling = FIRELINE_TRY(condition.judge(input));
  result.status = ruling.status;
  result.expected = ruling.expected;
  result.message += ClauseOf(condition, ruling, result);
  return {};
}

}  // namespace

Status JudgeCustomConditions(const CheckOptions& options, const MetricHistory* history,
                             Report& report) {
  for (const auto& [place, condition] : options.conditions) {
    if (place >= report.results.size()) {
      return UsageError("a condition is for the rule at index {}, but the suite has {}", place,
                        Counted(std::ssize(report.results), "rule"));
    }
    RuleResult& result = report.results[place];
    if (const Status judged = JudgeCustom(condition, history, report, result); !judged) {
      if (judged.error().kind == ErrorKind::kStopped) return judged;
      result.status = Verdict::kError;
      result.message += ", but it cannot be judged: " + judged.error().message;
    }
    report.status = std::max(report.status, StatusOf(result));
  }
  return {};
}

}  // namespace fireline
