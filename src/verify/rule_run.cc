#include "verify/rule_run.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "expr/logic.h"
#include "rules/metric_identity.h"
#include "rules/trace.h"
#include "verify/anomalies.h"
#include "verify/group_summary.h"
#include "verify/misfits.h"

namespace fireline {

RuleRun::RuleRun(const Rule& rule, const std::optional<Error>& error, const RuleContext& context)
    : rule_(&rule), schema_(&context.bind.schema), examples_(context.examples), run_(context.run) {
  result_.name = NameOf(*rule_);
  result_.rule = rule_->key;
  result_.columns = rule_->columns;
  result_.severity = rule_->severity;
  result_.hint = rule_->hint;
  if (rule_->where) result_.where = rule_->where->text;
  const Status prepared = error ? std::unexpected(*error) : Prepare(context);
  if (!prepared) GiveUp(prepared.error());
}

bool RuleRun::broken() const {
  return result_.status == Verdict::kError || std::ranges::any_of(parts_, &RuleRun::broken);
}

Status RuleRun::Prepare(const RuleContext& context) {
  if (const auto* composite = std::get_if<CompositeRule>(&rule_->body)) {
    for (const Rule& part : composite->parts) parts_.emplace_back(part, std::nullopt, context);
    CombineParts();
    return {};
  }
  if (rule_->where)
    where_ = FIRELINE_TRY(BindPredicate(FIRELINE_TRY(rule_->where->tree), context.bind));
  for (const std::string& key : rule_->by)
    by_.push_back(FIRELINE_TRY(BindOperand(key, Accepts::kFlat, "by", context.bind)));
  recipe_ = FIRELINE_TRY(PlanRule(*rule_, context));
  return {};
}

void RuleRun::Ask(MeasureSet& measures) {
  for (RuleRun& part : parts_) part.Ask(measures);
  if (done_ || !parts_.empty()) return;
  const bool grouped = !by_.empty() && !recipe_.next_round;
  question_ = Question(recipe_.measures, where_, grouped ? by_ : std::vector<ExprPtr>{}, measures);
  if (grouped) groups_ = Question({{CountWhere()}}, where_, by_, measures);

  misfit_searches_.clear();
  const auto search = [&](std::span<const ExprPtr> exprs, const ExprPtr& filter) {
    auto recipe = FindMisfits(exprs, *schema_, examples_ > 0);
    Question question(recipe.measures, filter, {}, measures);
    misfit_searches_.push_back({std::move(recipe), std::move(question)});
  };
  std::vector<ExprPtr> read = by_;
  for (const Measure& measure : recipe_.measures) {
    if (recipe_.judges_misfits) break;
    read.append_range(measure.args);
    read.push_back(measure.filter);
  }
  search({&where_, 1}, nullptr);
  search(read, where_);
}

void RuleRun::Receive(const Answers& answers) {
  if (done_) return;
  if (!parts_.empty()) {
    for (RuleRun& part : parts_) part.Receive(answers);
    CombineParts();
  } else if (const Status judged = Judge(answers); !judged) {
    GiveUp(judged.error());
  }
}

void RuleRun::CombineParts() {
  for (const RuleRun& part : parts_) {
    if (!refusal_) refusal_ = part.refusal_;
  }
  if (!std::ranges::all_of(parts_, &RuleRun::done)) return;
  std::vector<RuleResult> results;
  results.reserve(parts_.size());
  for (const RuleRun& part : parts_) {
    results.push_back(part.result_);
    metrics_.append_range(part.metrics_);
  }
  static_cast<Outcome&>(result_) = Combine(std::get<CompositeRule>(rule_->body), results);
  done_ = true;
}

Status RuleRun::Judge(const Answers& answers) {
  FIRELINE_TRY(question_.Check(answers));
  FIRELINE_TRY(groups_.Check(answers));
  for (const MisfitSearch& search : misfit_searches_) {
    FIRELINE_TRY(search.question.Check(answers));
    if (!misfit_) misfit_ = search.recipe.compute(search.question.StatesOf(answers));
  }
  if (recipe_.next_round) {
    recipe_ = FIRELINE_TRY(recipe_.next_round(question_.StatesOf(answers)));
    return {};
  }
  if (by_.empty()) {
    Judgement judgement = recipe_.compute(question_.StatesOf(answers));
    static_cast<Outcome&>(result_) = std::move(judgement.outcome);
    metrics_ = std::move(judgement.metrics);
    observation_ = std::move(judgement.observation);
  } else {
    JudgeGroups(answers);
  }
  for (Metric& metric : metrics_) metric.where = result_.where;
  JudgeAnomalies(*rule_, metrics_, run_, examples_, result_);
  if (misfit_) FailForMisfit(*misfit_);
  done_ = true;
  return {};
}

void RuleRun::JudgeGroups(const Answers& answers) {
  std::vector<GroupResult>& groups = result_.groups.emplace();
  for (const Group& group : groups_.Groups(answers)) {
    Judgement judgement = recipe_.compute(question_.StatesOf(answers, group));
    // A group's key is a cell's value, so without examples groups are only numbered.
    const Value key = examples_ > 0
                          ? NamedValues(rule_->by, group)
                          : NamedValues({"group"}, {Value::Integer(std::ssize(groups) + 1)});
    groups.push_back({std::move(judgement.outcome), key});
    for (Metric& metric : judgement.metrics) {
      metric.group = key;
      metric.group_id = GroupIdOf(NamedValues(rule_->by, group));
    }
    metrics_.append_range(judgement.metrics);
  }
  // With no rows there are no groups, and the rule has the verdict that it has on no rows.
  static_cast<Outcome&>(result_) = groups.empty()
                                       ? recipe_.compute(question_.StatesOf(answers)).outcome
                                       : SummariseGroups(groups, examples_);
}

void RuleRun::FailForMisfit(const std::string& message) {
  if (result_.status == Verdict::kError) return;
  misfit_ = message;
  const bool is_metric = !std::holds_alternative<RowRule>(rule_->body);
  if (is_metric) {
    // A metric of only the cells that parse would pass for the column's own.
    result_.value.reset();
    result_.expected.reset();
    result_.groups.reset();
    observation_ = {};
    metrics_ = FailedMetrics(*rule_, message);
  }
  const bool says_more = !is_metric && result_.failing_rows > 1;
  result_.message = says_more ? result_.message + "; " + message : message;
  result_.status = Verdict::kFail;
}

void RuleRun::AddFailingRowsQuery(Dataset& dataset, const ExprPtr& where) {
  if (result_.status != Verdict::kFail || !recipe_.failures) return;
  Measure failures = recipe_.measures[*recipe_.failures];
  failures.filter = And(And(where, where_), failures.filter);
  failures.by = by_;
  result_.failing_query = dataset.FailingRowsQuery(failures).value_or("");
}

RuleResult RuleRun::Traced(const BindContext& context) const {
  RuleTrace trace{.rule = *rule_,
                  .metrics = metrics_,
                  .met_misfit = misfit_.has_value(),
                  .observation = observation_,
                  .where = where_,
                  .by = by_,
                  .measures = recipe_.measures,
                  .failures = recipe_.failures};
  for (const std::string& key : rule_->columns) {
    const Result<ExprPtr> column = BindColumnKey(key, context);
    trace.column_types.push_back(column ? std::optional((*column)->type) : std::nullopt);
  }
  for (const RuleRun& part : parts_) trace.parts.push_back(part.Traced(context));
  RuleResult traced = result_;
  traced.trace = std::make_shared<const RuleTrace>(std::move(trace));
  return traced;
}

void RuleRun::GiveUp(const Error& error) {
  static_cast<Outcome&>(result_) = {.status = Verdict::kError, .message = error.message};
  metrics_ = FailedMetrics(*rule_, error.message);
  for (Metric& metric : metrics_) metric.where = result_.where;
  if (error.kind == ErrorKind::kRefused) refusal_ = error;
  done_ = true;
}

}  // namespace fireline
