#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/ranges.h>

#include "core/display.h"
#include "core/duration.h"
#include "core/error.h"
#include "core/text.h"
#include "rules/judge.h"
#include "rules/metric_identity.h"

namespace fireline {
namespace {

/// `mean of arr_delay`
std::string SubjectOf(const MetricRule& body, const Rule& rule) {
  if (rule.key == "size") return "row count";
  if (rule.key == "custom_sql")
    return "result of " + Printable(TrimBlanks(body.arguments.Text("sql")), 80);
  if (rule.key == "column_exists") return "existence of " + DisplayList(rule.columns);
  if (body.arguments.predicate) return "compliance with " + MetricOf(body, rule).instance;
  std::string subject = rule.key;
  std::ranges::replace(subject, '_', ' ');
  if (body.arguments.Has("quantile"))
    subject += fmt::format(" {}", body.arguments.Number("quantile"));
  if (body.arguments.Has("type")) subject += fmt::format(" {} share", body.arguments.Text("type"));
  return rule.columns.empty() ? subject : subject + " of " + DisplayList(rule.columns, 12);
}

/// Text has no order against a number or a duration: as text, `10` is below `9`.
std::optional<Value> BoundFor(const Type& type, const Condition& condition) {
  using enum Condition::Relation;
  const Constant& bound = condition.bound;
  const bool orders = condition.relation != kEquals && condition.relation != kNotEquals;
  if (type.id() == TypeId::kString && orders && !bound.quoted &&
      (bound.For(TypeId::kDouble) || ParseDuration(bound.text)))
    return std::nullopt;
  return bound.For(type);
}

/// Judges what an analyzer read against a rule's conditions.
struct ReadingJudge {
  std::vector<Condition> conditions;
  Metric metric;
  std::string subject;
  bool show_cells = true;
  bool against_history = false;
  bool needs_value = false;
  std::optional<Value> if_empty;

  [[nodiscard]] Judgement operator()(Reading reading) const {
    if (!reading.value) reading.value = if_empty;
    if (!show_cells)
      std::erase_if(reading.details, [](const auto& detail) { return detail.quotes_cell; });
    Judgement judgement{reading.value ? JudgeValue(*reading.value) : JudgeDetails(reading)};
    for (Reading::Detail& detail : reading.details) {
      judgement.metrics.push_back(
          {metric.entity, metric.instance, std::move(detail.name), std::move(detail.value)});
    }
    // History must hold the very value that is judged, beside any details.
    if (judgement.metrics.empty() || (against_history && reading.value)) {
      judgement.metrics.push_back({metric.entity, metric.instance, metric.name, reading.value,
                                   reading.value ? "" : judgement.outcome.message});
    }
    for (Metric& measured : judgement.metrics) measured.variant = metric.variant;
    return judgement;
  }

  [[nodiscard]] Outcome JudgeValue(const Value& value) const {
    Outcome outcome{.value = value,
                    .message = fmt::format("the {} is {}", subject, DisplayMetric(value))};
    if (needs_value && value.type().IsFloating() && std::isnan(value.floating()))
      outcome.status = Verdict::kFail;
    for (const Condition& condition : conditions) {
      const std::optional<Value> bound = BoundFor(value.type(), condition);
      if (!bound) {
        outcome.status = Verdict::kError;
        outcome.message =
            fmt::format("the {} is of type {}, so it cannot be compared with {}", subject,
                        value.type().ToString(), Quoted(condition.bound.text));
        break;
      }
      if (!Holds(value, condition.relation, *bound)) {
        // Never "is 1, but must be at least 1".
        const bool looks_equal = DisplayMetric(value) == DisplayMetric(*bound);
        outcome.status = Verdict::kFail;
        outcome.message =
            fmt::format("the {} is {}, but must be {}", subject,
                        DisplayMetric(value, looks_equal ? 14 : 6), StateConditions(conditions));
      }
    }
    return outcome;
  }

  [[nodiscard]] Outcome JudgeDetails(const Reading& reading) const {
    const bool only_reports = conditions.empty() && !against_history && !needs_value;
    if (reading.details.empty()) {
      return {.status = only_reports ? Verdict::kPass : Verdict::kFail,
              .message = fmt::format("the {} has no value, since there are no values to measure",
                                     subject)};
    }
    if (!only_reports) {
      return {
          .status = Verdict::kError,
          .message = fmt::format("the {} has several values, and a condition needs one", subject)};
    }
    std::vector<std::string> parts;
    parts.reserve(reading.details.size());
    for (const Reading::Detail& detail : reading.details) {
      parts.push_back(detail.name + " is " + DisplayMetric(detail.value));
    }
    return {.message = DisplayList(parts)};
  }
};

/// For the formats in which a number out of range spoils its rule alone, as in Deequ.
Status CheckRanges(const Analyzer& analyzer, const Arguments& arguments) {
  for (const Analyzer::Parameter& parameter : analyzer.parameters) {
    if (!arguments.Has(parameter.name)) continue;
    const Value& given = arguments.values.find(parameter.name)->second;
    for (const Value& item : given.type().IsNested() ? given.items() : std::vector{given}) {
      if (!item.type().IsFloating()) continue;
      if (item.floating() >= parameter.low && item.floating() <= parameter.high) continue;
      return EvaluationError("{} must be from {} to {}, not {}", parameter.name, parameter.low,
                             parameter.high, item.floating());
    }
  }
  return {};
}

Result<ExprPtr> BindMeasured(const std::string& key, const MetricRule& body, const Rule& rule,
                             const BindContext& context) {
  Result<ExprPtr> column = BindOperand(key, body.analyzer->accepts, rule.key, context);
  if (column || !body.or_as) return column;
  return Bind(Cast(FIRELINE_TRY(BindOperand(key, Accepts::kText, rule.key, context)), *body.or_as),
              context);
}

Recipe<Judgement> Judged(Recipe<Reading> recipe, const ReadingJudge& judge) {
  Recipe<Judgement> judged{std::move(recipe.measures)};
  if (recipe.next_round) {
    judged.next_round = [next = std::move(recipe.next_round), judge](const States& states) {
      return next(states).transform(
          [&](Recipe<Reading> later) { return Judged(std::move(later), judge); });
    };
  } else {
    judged.compute = [read = std::move(recipe.compute), judge](const States& states) {
      return judge(read(states));
    };
  }
  return judged;
}

}  // namespace

Result<Recipe<Judgement>> Plan(const MetricRule& body, const Rule& rule,
                               const RuleContext& context) {
  const Analyzer& analyzer = *body.analyzer;
  FIRELINE_TRY(CheckRanges(analyzer, body.arguments));
  Arguments arguments = body.arguments;
  std::vector<ExprPtr> columns;
  if (analyzer.columns == Analyzer::Columns::kName) {
    arguments.values["column"] = Value::String(rule.columns[0]);
  } else {
    for (const std::string& key : rule.columns) {
      columns.push_back(FIRELINE_TRY(BindMeasured(key, body, rule, context.bind)));
    }
  }
  return Judged(FIRELINE_TRY(analyzer.plan({columns, arguments, context.bind})),
                {body.conditions, MetricOf(body, rule), SubjectOf(body, rule), context.examples > 0,
                 body.anomaly.has_value(), body.needs_value, body.if_empty});
}

std::string Describe(const MetricRule& body, const Rule& rule) {
  std::string demands = StateConditions(body.conditions);
  if (body.anomaly) demands += (demands.empty() ? "" : " and ") + Describe(*body.anomaly);
  return SubjectOf(body, rule) + (demands.empty() ? "" : " is " + demands);
}

Metric MetricOf(const MetricRule& body, const Rule& rule) {
  const Arguments& arguments = body.arguments;
  Metric metric = MetricAbout(rule.columns, std::string(body.analyzer->metric));
  metric.variant = VariantOf(body);
  if (body.analyzer->columns == Analyzer::Columns::kName) metric.entity = "Dataset";
  if (body.analyzer->key == "approx_quantile") {
    metric.name += '-' + Value::Double(arguments.Number("quantile")).ToString();
  }
  if (arguments.predicate) {
    metric.entity = "Column";
    metric.instance =
        arguments.Has("instance") ? arguments.Text("instance") : arguments.predicate->text;
  }
  return metric;
}

}  // namespace fireline
