#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "expr/binder.h"
#include "fireline/report.h"
#include "metrics/recipe.h"
#include "rules/anomaly/verdict.h"
#include "rules/observation.h"
#include "rules/other_sources.h"
#include "rules/suite.h"

namespace fireline {

/// A rule's verdict on one group of rows, and the metrics behind it.
struct Judgement {
  Outcome outcome;
  std::vector<Metric> metrics;
  Observation observation;
};

struct RuleContext {
  BindContext bind;
  std::size_t examples = 0;  ///< With 0, no judgement may hold a cell's value.
  RunInHistory run;
  const OtherSources* others = nullptr;  ///< Null if there is no way to open any.
  bool is_restricted = false;            ///< Whether the run sees only some of the source's rows.
};

/// What to measure for a rule and how to judge it, leaving `where` and `by` to the caller.
Result<Recipe<Judgement>> PlanRule(const Rule& rule, const RuleContext& context);

/// The name that the suite gave the rule, or else a sentence that states it.
std::string NameOf(const Rule& rule);

/// The rule itself or, for `any_of` and `all_of`, the rules inside it at any depth.
std::vector<const Rule*> LeavesOf(const Rule& rule);

/// The expressions that the suite wrote for a rule: its filter and its predicate.
std::vector<const Sql*> ExpressionsOf(const Rule& rule);

/// Null unless the rule is judged against its history.
const AnomalyCondition* AnomalyOf(const Rule& rule);

/// The metric of a rule that could not be evaluated, if the rule has one.
std::vector<Metric> FailedMetrics(const Rule& rule, const std::string& error);

// Each kind of rule, in its own file.

Result<Recipe<Judgement>> Plan(const RowRule& body, const Rule& rule, const RuleContext& context);
Result<Recipe<Judgement>> Plan(const MetricRule& body, const Rule& rule,
                               const RuleContext& context);
Result<Recipe<Judgement>> Plan(const FreshnessRule& body, const Rule& rule,
                               const RuleContext& context);
Result<Recipe<Judgement>> Plan(const SchemaRule& body, const Rule& rule,
                               const RuleContext& context);
Result<Recipe<Judgement>> Plan(const RatioRule& body, const Rule& rule, const RuleContext& context);
Result<Recipe<Judgement>> Plan(const SchemaMatchRule& body, const Rule& rule,
                               const RuleContext& context);
Result<Recipe<Judgement>> Plan(const ColumnNamesRule& body, const Rule& rule,
                               const RuleContext& context);
Result<Recipe<Judgement>> Plan(const AggregateRule& body, const Rule& rule,
                               const RuleContext& context);

std::string Describe(const RowRule& body, const Rule& rule);
std::string Describe(const MetricRule& body, const Rule& rule);
std::string Describe(const FreshnessRule& body, const Rule& rule);
std::string Describe(const SchemaRule& body, const Rule& rule);
std::string Describe(const RatioRule& body, const Rule& rule);
std::string Describe(const SchemaMatchRule& body, const Rule& rule);
std::string Describe(const ColumnNamesRule& body, const Rule& rule);
std::string Describe(const AggregateRule& body, const Rule& rule);
std::string Describe(const CompositeRule& body, const Rule& rule);

/// The verdict of `any_of` or `all_of`, which has no recipe: its parts are run as rules.
Outcome Combine(const CompositeRule& body, std::span<const RuleResult> parts);

/// The entity, instance and name of the rule's metric, without a value.
Metric MetricOf(const RowRule& body, const Rule& rule);
Metric MetricOf(const MetricRule& body, const Rule& rule);
Metric MetricOf(const FreshnessRule& body, const Rule& rule);
Metric MetricOf(const RatioRule& body, const Rule& rule);
Metric MetricOf(const SchemaMatchRule& body, const Rule& rule);
Metric MetricOf(const ColumnNamesRule& body, const Rule& rule);
/// The recipe of a rule that reads no rows.
Recipe<Judgement> Decided(Judgement judgement);

/// An outcome with its one metric, which takes the outcome's value or else its message as an error.
Judgement WithMetric(Outcome outcome, Metric metric);

/// A metric of the given columns, or of the dataset if there are none.
Metric MetricAbout(const std::vector<std::string>& columns, std::string name);

/// Values as a struct with the given field names.
Value NamedValues(const std::vector<std::string>& names, std::vector<Value> values);

}  // namespace fireline
