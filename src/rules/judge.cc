#include "rules/judge.h"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

Result<Recipe<Judgement>> Plan(const UnsupportedRule& body, const Rule& /*rule*/,
                               const RuleContext& /*context*/) {
  return EvaluationError("{}", body.reason);
}

Result<Recipe<Judgement>> Plan(const CompositeRule& /*body*/, const Rule& rule,
                               const RuleContext& /*context*/) {
  return EvaluationError("{} has no measures of its own", rule.key);
}

std::string Describe(const UnsupportedRule& /*body*/, const Rule& rule) { return rule.key; }

}  // namespace

Result<Recipe<Judgement>> PlanRule(const Rule& rule, const RuleContext& context) {
  return std::visit([&](const auto& body) { return Plan(body, rule, context); }, rule.body);
}

std::string NameOf(const Rule& rule) {
  if (!rule.name.empty()) return rule.name;
  std::string name = std::visit([&](const auto& body) { return Describe(body, rule); }, rule.body);
  if (rule.where) name += fmt::format(" where {}", TrimBlanks(rule.where->text));
  if (!rule.by.empty()) name += fmt::format(" for each {}", fmt::join(rule.by, ", "));
  return name;
}

std::vector<const Sql*> ExpressionsOf(const Rule& rule) {
  std::vector<const Sql*> expressions;
  if (rule.where) expressions.push_back(&*rule.where);
  if (const auto* metric = std::get_if<MetricRule>(&rule.body);
      metric != nullptr && metric->arguments.predicate) {
    expressions.push_back(&*metric->arguments.predicate);
  }
  if (const auto* row_rule = std::get_if<RowRule>(&rule.body)) {
    if (const auto* test = std::get_if<PredicateTest>(&row_rule->test))
      expressions.push_back(&test->predicate);
  }
  return expressions;
}

const AnomalyCondition* AnomalyOf(const Rule& rule) {
  return std::visit(
      [](const auto& body) -> const AnomalyCondition* {
        if constexpr (requires { body.anomaly; }) {
          if (body.anomaly) return &*body.anomaly;
        }
        return nullptr;
      },
      rule.body);
}

std::vector<Metric> FailedMetrics(const Rule& rule, const std::string& error) {
  return std::visit(
      [&](const auto& body) -> std::vector<Metric> {
        if constexpr (requires { MetricOf(body, rule); }) {
          Metric metric = MetricOf(body, rule);
          metric.error = error;
          return {metric};
        }
        return {};
      },
      rule.body);
}

Recipe<Judgement> Decided(Judgement judgement) {
  return {{}, [judgement = std::move(judgement)](const States&) { return judgement; }};
}

Judgement WithMetric(Outcome outcome, Metric metric) {
  metric.value = outcome.value;
  if (!metric.value) metric.error = outcome.message;
  return {std::move(outcome), {std::move(metric)}};
}

Metric MetricAbout(const std::vector<std::string>& columns, std::string name) {
  if (columns.empty()) return {.entity = "Dataset", .instance = "*", .name = std::move(name)};
  return {.entity = columns.size() == 1 ? "Column" : "Multicolumn",
          .instance = fmt::format("{}", fmt::join(columns, ",")),
          .name = std::move(name)};
}

Value NamedValues(const std::vector<std::string>& names, std::vector<Value> values) {
  std::vector<Field> fields;
  fields.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) fields.push_back({names[i], values[i].type()});
  return Value::Nested(std::move(values), Type::Struct(std::move(fields)));
}

}  // namespace fireline
