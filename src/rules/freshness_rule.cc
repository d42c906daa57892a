#include <algorithm>
#include <limits>

#include "core/calendar.h"
#include "core/display.h"
#include "core/duration.h"
#include "core/error.h"
#include "rules/judge.h"

namespace fireline {
namespace {

Outcome JudgeAge(const Value& newest, std::int64_t now, const FreshnessRule& body,
                 bool show_cells) {
  const std::optional<std::int64_t> max_age = body.max_age;
  if (newest.is_null()) {
    return {.status = max_age || body.anomaly ? Verdict::kFail : Verdict::kPass,
            .message = "the age has no value, since there are no values to measure"};
  }
  const Int128 age =
      now - (Int128{newest.integer()} * (newest.type().id() == TypeId::kDate ? kMicrosPerDay : 1));
  const auto gap = static_cast<std::int64_t>(
      std::min<Int128>(age < 0 ? -age : age, std::numeric_limits<std::int64_t>::max()));
  Outcome outcome{.value = Value::Double(static_cast<double>(age) / kMicrosPerSecond),
                  .message = fmt::format("the newest value{} is {} {}",
                                         show_cells ? ", " + newest.ToString() + "," : "",
                                         FormatDuration(gap), age < 0 ? "in the future" : "old")};
  if (max_age && age > *max_age) {
    outcome.status = Verdict::kFail;
    outcome.message += ", but must be at most " + FormatDuration(*max_age) + " old";
  } else if (body.anomaly) {
    outcome.message += fmt::format(", an age of {} seconds", DisplayMetric(*outcome.value));
  }
  return outcome;
}

/// As the DQ agent's expectation of freshness tells it.
Observation::Facts FactsOfAge(const Value& newest, const Outcome& outcome,
                              const FreshnessRule& body) {
  Observation::Facts facts = {{"observed_value", newest}};
  if (!outcome.value || !body.max_age) return facts;
  facts.emplace_back(
      "details", NamedValues({"age_seconds", "threshold_seconds"},
                             {Value::Integer(static_cast<std::int64_t>(outcome.value->floating())),
                              Value::Integer(*body.max_age / kMicrosPerSecond)}));
  return facts;
}

}  // namespace

Result<Recipe<Judgement>> Plan(const FreshnessRule& body, const Rule& rule,
                               const RuleContext& context) {
  const ExprPtr column =
      FIRELINE_TRY(BindOperand(rule.columns[0], Accepts::kTimes, rule.key, context.bind));
  const auto judge = [body, now = context.bind.now, show_cells = context.examples > 0,
                      metric = MetricOf(body, rule)](const States& states) {
    const Value& newest = states.Get<ExtremesState>(0).max;
    Judgement judgement = WithMetric(JudgeAge(newest, now, body, show_cells), metric);
    judgement.observation.facts =
        FactsOfAge(show_cells ? newest : Value(), judgement.outcome, body);
    return judgement;
  };
  return Recipe<Judgement>{{{Measure::Kind::kMaximum, {column}}}, judge};
}

std::string Describe(const FreshnessRule& body, const Rule& rule) {
  const std::string usual = body.anomaly ? " is " + Describe(*body.anomaly) : "";
  if (!body.max_age) return "age of the newest " + rule.columns[0] + usual;
  return fmt::format("newest {} is at most {} old{}", rule.columns[0],
                     FormatDuration(*body.max_age), body.anomaly ? " and its age" + usual : "");
}

Metric MetricOf(const FreshnessRule& /*body*/, const Rule& rule) {
  return MetricAbout(rule.columns, "Freshness");
}

}  // namespace fireline
