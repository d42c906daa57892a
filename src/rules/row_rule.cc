#include <algorithm>
#include <ranges>
#include <utility>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "expr/logic.h"
#include "rules/judge.h"
#include "rules/metric_identity.h"
#include "rules/row_plan.h"
#include "rules/row_predicates.h"
#include "rules/row_wording.h"

namespace fireline {
namespace {

RowRule::Nulls NullsOf(const Rule& rule) { return std::get<RowRule>(rule.body).nulls; }

/// For the tests of one value.
template <class ValueTest>
Result<RowPlan> PlanTest(const ValueTest& test, const Rule& rule, const RuleContext& context) {
  const Schema& schema = context.bind.schema;
  ExprPtr passes = FIRELINE_TRY(Passes(test, rule.columns[0], context.bind));
  const ExprPtr column = FIRELINE_TRY(BindColumnKey(rule.columns[0], context.bind));
  const std::vector<ExprPtr> views = ColumnsOf(passes);
  const bool tests_spelling = std::ranges::contains(views, CellView::kText, &Expr::view);
  const ExprPtr shown = tests_spelling ? ColumnOf(schema, column->column, CellView::kText)
                                       : ShownView(column, schema);
  const ExprPtr present = IsPresent(column, schema);
  const RowRule::Nulls nulls = NullsOf(rule);
  if (nulls == RowRule::Nulls::kFail) passes = And(present, passes);
  if (nulls == RowRule::Nulls::kPass) passes = Or(IsNotTrue(present), passes);
  RowPlan plan = CountFailures(nulls == RowRule::Nulls::kSkip ? present : nullptr, passes, {shown},
                               rule.columns, context.examples);
  plan.recipe.judges_misfits = tests_spelling;
  return plan;
}

Result<RowPlan> PlanTest(const NotNullTest& /*test*/, const Rule& rule,
                         const RuleContext& context) {
  const ExprPtr column = FIRELINE_TRY(BindColumnKey(rule.columns[0], context.bind));
  return CountFailures(nullptr, IsPresent(column, context.bind.schema), {}, {}, 0);
}

Result<RowPlan> PlanTest(const PredicateTest& test, const Rule& rule, const RuleContext& context) {
  const Schema& schema = context.bind.schema;
  for (const std::string& key : rule.columns) FIRELINE_TRY(BindColumnKey(key, context.bind));
  const ExprPtr passes =
      FIRELINE_TRY(BindPredicate(FIRELINE_TRY(test.predicate.tree), context.bind));
  std::vector<ExprPtr> shown;
  std::vector<std::string> names;
  for (const ExprPtr& column : ColumnsOf(passes)) {
    if (std::ranges::contains(names, column->name)) continue;
    shown.push_back(ShownView(column, schema));
    names.push_back(column->name);
  }
  return CountFailures(nullptr, passes, std::move(shown), std::move(names), context.examples);
}

Result<RowPlan> PlanTest(const UniqueTest& test, const Rule& rule, const RuleContext& context) {
  const std::vector<ExprPtr> keys = FIRELINE_TRY(BindKeys(rule, context.bind));
  const Measure counts{.kind = Measure::Kind::kKeyCounts,
                       .args = keys,
                       .filter = RowsKept(test.skips, keys, context.bind.schema),
                       .examples = context.examples};
  const auto tally = [](const States& states) {
    const auto& state = states.Get<KeyCountsState>(0);
    const std::int64_t rows = state.spectrum.Rows();
    return RowTally{rows, rows - state.spectrum.UniqueKeys(), state.repeated.rows};
  };
  return RowPlan{{.measures = {counts}, .compute = tally, .failures = 0}, rule.columns};
}

Result<RowPlan> PlanTest(const ReferenceTest& test, const Rule& rule, const RuleContext& context) {
  const std::vector<ExprPtr> keys = FIRELINE_TRY(BindKeys(rule, context.bind));
  const ExprPtr applies =
      NullsOf(rule) == RowRule::Nulls::kMatch ? nullptr : AnyPresent(keys, context.bind.schema);
  const Measure lookup{.kind = Measure::Kind::kLookup,
                       .args = keys,
                       .filter = applies,
                       .examples = context.examples,
                       .reference = test.reference};
  const auto tally = [](const States& states) {
    const auto& state = states.Get<LookupState>(1);
    return RowTally{states.Count(0), state.missing, state.examples.rows};
  };
  return RowPlan{{.measures = {CountWhere(applies), lookup}, .compute = tally, .failures = 1},
                 rule.columns};
}

Result<RowPlan> PlanTest(const DatasetMatchTest& test, const Rule& rule,
                         const RuleContext& context) {
  return PlanDatasetMatch(test, rule, context);
}

Result<RowPlan> PlanTest(const RowSchemaTest& test, const Rule& /*rule*/,
                         const RuleContext& context) {
  return PlanRowSchema(test, context);
}

Result<RowPlan> PlanTest(const OrderTest& test, const Rule& rule, const RuleContext& context) {
  return PlanOrder(test, rule, context);
}

Result<RowPlan> PlanTest(const FormulaTest& test, const Rule& rule, const RuleContext& context) {
  return PlanFormula(test, rule, context);
}

/// Measures the column first, and then plans the rule with the formula that this gives.
Result<Recipe<Judgement>> PlanInTwoRounds(const FormulaTest& test, const Rule& rule,
                                          const RuleContext& context) {
  const Recipe<FormulaTest::Formula> first =
      test.fit(FIRELINE_TRY(BindFormulaColumns(test, rule, context.bind)).front());
  const auto next = [fit = first.compute, rule, context](const States& states) {
    RowRule body = std::get<RowRule>(rule.body);
    auto& fitted = std::get<FormulaTest>(body.test);
    fitted.passes = fit(states);
    fitted.fit = nullptr;
    return Plan(body, rule, context);
  };
  return Recipe<Judgement>{.measures = first.measures, .next_round = next};
}

bool EnoughPass(const RowTally& tally, const RowRule& body) {
  const std::optional<Value> share =
      Reading::OfShare(tally.checked - tally.failing, tally.checked).value;
  if (!share) return true;
  if (!body.share.empty()) return AllHold(share->floating(), body.share);
  return tally.failing == 0 || (body.mostly < 1 && share->floating() >= body.mostly);
}

std::string TellRows(const RowTally& tally, const RowWording& wording, const RowRule& body) {
  if (tally.checked == 0) return fmt::format("there are no {}s to check", wording.noun);
  const std::string wanted = body.share.empty() ? ""
                                                : fmt::format(" (the share that pass must be {})",
                                                              StateConditions(body.share));
  if (tally.failing == 0) {
    return fmt::format("{} checked, and none fails{}", Counted(tally.checked, wording.noun),
                       wanted);
  }
  std::string message =
      fmt::format("{} of {} {}", WithCommas(tally.failing), Counted(tally.checked, wording.noun),
                  tally.failing == 1 ? wording.one_fails : wording.many_fail);
  if (body.nulls == RowRule::Nulls::kFail)
    message += tally.failing == 1 ? ", or is null" : ", or are null";
  if (body.mostly > 0 && body.mostly < 1)
    message += fmt::format(" (at least {} must pass)", DisplayPercent(body.mostly));
  return message + wanted;
}

}  // namespace

Result<Recipe<Judgement>> Plan(const RowRule& body, const Rule& rule, const RuleContext& context) {
  if (const auto* test = std::get_if<FormulaTest>(&body.test); test != nullptr && test->fit)
    return PlanInTwoRounds(*test, rule, context);
  RuleContext of_test = context;
  if (body.listing && !body.listing->with_examples) of_test.examples = 0;
  RowPlan plan = FIRELINE_TRY(
      std::visit([&](const auto& test) { return PlanTest(test, rule, of_test); }, body.test));
  if (body.listing) FIRELINE_TRY(AddListing(*body.listing, rule, context, plan));
  const auto judge = [count = plan.recipe.compute, shown = plan.shown, body,
                      wording = WordingOf(body.test, rule),
                      metric = MetricOf(body, rule)](const States& states) {
    RowTally tally = count(states);
    if (!tally.error.empty())
      return WithMetric({.status = Verdict::kError, .message = tally.error}, metric);
    Outcome outcome{.value = Reading::OfShare(tally.checked - tally.failing, tally.checked).value,
                    .checked_rows = tally.checked,
                    .failing_rows = tally.failing,
                    .message = TellRows(tally, wording, body)};
    if (!tally.remark.empty()) outcome.message += "; " + tally.remark;
    if (tally.remark_fails || !EnoughPass(tally, body)) outcome.status = Verdict::kFail;
    for (const std::vector<Value>& example : tally.examples) {
      outcome.examples.push_back(shown.size() == 1 ? example[0] : NamedValues(shown, example));
    }
    Judgement judgement = WithMetric(std::move(outcome), metric);
    judgement.observation = std::move(tally.observation);
    return judgement;
  };
  return Recipe<Judgement>{.measures = std::move(plan.recipe.measures),
                           .compute = judge,
                           .judges_misfits = plan.recipe.judges_misfits,
                           .failures = plan.recipe.failures};
}

std::string Describe(const RowRule& body, const Rule& rule) {
  std::string subject = rule.columns.empty() ? "every row" : DisplayList(rule.columns, 12);
  if (rule.columns.size() > 1) subject = '(' + subject + ')';
  return subject + ' ' + WordingOf(body.test, rule).claim;
}

Metric MetricOf(const RowRule& body, const Rule& rule) {
  if (std::holds_alternative<NotNullTest>(body.test))
    return MetricAbout(rule.columns, "Completeness");
  if (std::holds_alternative<UniqueTest>(body.test)) return MetricAbout(rule.columns, "Uniqueness");
  Metric metric = MetricAbout({rule.name.empty() ? Describe(body, rule) : rule.name}, "Compliance");
  if (const auto* match = std::get_if<DatasetMatchTest>(&body.test))
    metric = {"Dataset", ShortNameOf(match->reference), "DataSynchronization"};
  metric.variant = VariantOf(rule);
  return metric;
}

}  // namespace fireline
