#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "expr/binder.h"
#include "fireline/report.h"
#include "metrics/recipe.h"
#include "rules/anomaly/verdict.h"
#include "rules/suite.h"

namespace fireline {

/// A rule's verdict on one group of rows, and the metrics behind it.
struct Judgement {
  Outcome outcome;
  std::vector<Metric> metrics;
};

struct RuleContext {
  BindContext bind;
  std::size_t examples = 0;  ///< With 0, no judgement may hold a cell's value.
  RunInHistory run;
};

/// What to measure for a rule and how to judge it, leaving `where` and `by` to the caller.
Result<Recipe<Judgement>> PlanRule(const Rule& rule, const RuleContext& context);

/// The name that the suite gave the rule, or else a sentence that states it.
std::string NameOf(const Rule& rule);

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

std::string Describe(const RowRule& body, const Rule& rule);
std::string Describe(const MetricRule& body, const Rule& rule);
std::string Describe(const FreshnessRule& body, const Rule& rule);
std::string Describe(const SchemaRule& body, const Rule& rule);

/// The entity, instance and name of the rule's metric, without a value.
Metric MetricOf(const RowRule& body, const Rule& rule);
Metric MetricOf(const MetricRule& body, const Rule& rule);
Metric MetricOf(const FreshnessRule& body, const Rule& rule);
/// A metric of the given columns, or of the dataset if there are none.
Metric MetricAbout(const std::vector<std::string>& columns, std::string name);

/// Values as a struct with the given field names.
Value NamedValues(const std::vector<std::string>& names, std::vector<Value> values);

}  // namespace fireline
