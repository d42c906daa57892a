#include "rules/row_faults.h"

#include <algorithm>

#include "core/display.h"
#include "core/text.h"
#include "expr/logic.h"
#include "rules/judge.h"
#include "rules/row_predicates.h"
#include "rules/row_wording.h"
#include "rules/trace.h"

namespace fireline {
namespace {

/// What one of Deequ's constraints asks of a row.
enum class RowDemand { kNothing, kPredicate, kUniqueKey, kLeast, kGreatest };

RowDemand DemandOf(const Rule& rule) {
  const auto* body = std::get_if<MetricRule>(&rule.body);
  if (body == nullptr || !rule.check || body->conditions.empty()) return RowDemand::kNothing;
  const std::string& key = rule.key;
  if (key == "completeness" || key == "compliance" || key == "pattern_match")
    return RowDemand::kPredicate;
  if (key == "uniqueness" || key == "unique_value_ratio") return RowDemand::kUniqueKey;
  if (key == "minimum" || key == "min_length") return RowDemand::kLeast;
  return key == "maximum" || key == "max_length" ? RowDemand::kGreatest : RowDemand::kNothing;
}

/// "No row matches" and "the minimum is 0" are not broken by the rows that miss or exceed it.
bool BlamesRows(const Rule& rule) {
  using enum Condition::Relation;
  const RowDemand demand = DemandOf(rule);
  if (demand == RowDemand::kNothing) return false;
  const std::vector<Condition>& conditions = std::get<MetricRule>(rule.body).conditions;
  if (demand == RowDemand::kPredicate || demand == RowDemand::kUniqueKey)
    return AllHold(1, conditions);
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    const Condition::Relation relation = condition.relation;
    return demand == RowDemand::kLeast ? relation == kAtLeast || relation == kAbove
                                       : relation == kAtMost || relation == kBelow;
  });
}

RangeTest RangeOfCondition(const Condition& condition) {
  using enum Condition::Relation;
  const Condition::Relation relation = condition.relation;
  RangeTest range{.excludes_low = relation == kAbove,
                  .excludes_high = relation == kBelow,
                  .inside = relation != kNotEquals};
  if (relation != kAtMost && relation != kBelow) range.low = condition.bound;
  if (relation != kAtLeast && relation != kAbove) range.high = condition.bound;
  return range;
}

/// For a constraint that is not about keys. It is null where Deequ's result is.
ExprPtr PassesConstraint(const RuleTrace& trace, const BindContext& context) {
  const Measure& measure = trace.measures.front();
  if (trace.rule.key == "pattern_match") return Predicate("not", {IsNotTrue(measure.filter)});
  if (DemandOf(trace.rule) == RowDemand::kPredicate) return measure.filter;
  const auto& body = std::get<MetricRule>(trace.rule.body);
  const ExprPtr& value = measure.args.front();
  ExprPtr passes = body.arguments.Text("null_behaviour") == "Fail" ? IsNotNull(value) : nullptr;
  for (const Condition& condition : body.conditions) {
    // A bound that does not suit the value has already made the rule an error.
    passes =
        And(passes, InRange(RangeOfCondition(condition), value, "", context).value_or(nullptr));
  }
  return passes;
}

/// Without the rule's filter and groups.
std::optional<Measure> FailuresOf(const RuleResult& result, const BindContext& context) {
  const RuleTrace& trace = *result.trace;
  if (trace.failures)
    return result.failing_rows == 0 ? std::nullopt : std::optional(trace.measures[*trace.failures]);
  if (!BlamesRows(trace.rule)) return std::nullopt;
  const RowDemand demand = DemandOf(trace.rule);
  if (demand == RowDemand::kUniqueKey) return trace.measures.front();
  // An extreme that passes has no row beyond it, though a NaN would be outside every bound.
  if (demand != RowDemand::kPredicate && result.status == Verdict::kPass) return std::nullopt;
  const ExprPtr passes = PassesConstraint(trace, context);
  return CountWhere(demand == RowDemand::kPredicate ? IsNotTrue(passes)
                                                    : Predicate("not", {passes}));
}

ExprPtr Marked(Measure failures, const RuleTrace& trace, const Marker& mark) {
  failures.filter = And(trace.where, failures.filter);
  if (failures.kind == Measure::Kind::kKeyCounts || failures.kind == Measure::Kind::kNeighbours)
    failures.by = trace.by;
  return mark(std::move(failures));
}

std::string ReasonOf(const RuleResult& result) {
  const Rule& rule = result.trace->rule;
  const auto* body = std::get_if<RowRule>(&rule.body);
  if (body == nullptr) return "the row fails the rule that " + result.name;
  std::string subject = DisplayList(rule.columns, 12);
  if (rule.columns.size() > 1) subject = '(' + subject + ')';
  if (subject.empty() || std::holds_alternative<PredicateTest>(body->test)) subject = "the row";
  std::string reason = subject + ' ' + WordingOf(body->test, rule).one_fails;
  if (body->nulls == RowRule::Nulls::kFail) reason += ", or is null";
  if (rule.where) reason += fmt::format(" where {}", TrimBlanks(rule.where->text));
  return reason;
}

void AddCell(const std::string& name, const ExprPtr& cell, RowFault& fault) {
  if (!std::ranges::contains(fault.cells, name, &decltype(fault.cells)::value_type::first))
    fault.cells.emplace_back(name, cell);
}

void AddTestedCells(const Rule& rule, const Measure& failures, const BindContext& context,
                    RowFault& fault) {
  for (const std::string& key : rule.columns) {
    const Result<ExprPtr> cell = BindColumnKey(key, context);
    if (cell) AddCell((*cell)->kind == Expr::Kind::kColumn ? (*cell)->name : key, *cell, fault);
  }
  std::vector<ExprPtr> read = ColumnsOf(failures.filter);
  for (const ExprPtr& arg : failures.args) read.append_range(ColumnsOf(arg));
  for (const ExprPtr& column : read) {
    AddCell(column->name, column, fault);
    fault.columns.insert(column->column);
  }
}

std::optional<RowFault> CompositeFault(const RuleResult& result, bool needs_all,
                                       const BindContext& context, const Marker& mark) {
  RowFault whole{.result = &result, .reason = ReasonOf(result)};
  for (const RuleResult& part : result.trace->parts) {
    const std::optional<RowFault> fault = FaultOf(part, context, mark);
    if (!fault && !needs_all) return std::nullopt;
    if (!fault) continue;
    whole.fails =
        needs_all && whole.fails ? Or(whole.fails, fault->fails) : And(whole.fails, fault->fails);
    for (const auto& [name, cell] : fault->cells) AddCell(name, cell, whole);
    whole.columns.insert_range(fault->columns);
    if (whole.repeated_key.empty()) whole.repeated_key = fault->repeated_key;
  }
  return whole.fails ? std::optional(std::move(whole)) : std::nullopt;
}

}  // namespace

bool JudgesRows(const Rule& rule) {
  const auto* composite = std::get_if<CompositeRule>(&rule.body);
  if (composite == nullptr) return std::holds_alternative<RowRule>(rule.body) || BlamesRows(rule);
  return composite->needs_all ? std::ranges::any_of(composite->parts, JudgesRows)
                              : std::ranges::all_of(composite->parts, JudgesRows);
}

std::optional<RowFault> FaultOf(const RuleResult& result, const BindContext& context,
                                const Marker& mark) {
  if (!result.trace || result.status == Verdict::kError) return std::nullopt;
  const RuleTrace& trace = *result.trace;
  if (const auto* composite = std::get_if<CompositeRule>(&trace.rule.body))
    return CompositeFault(result, composite->needs_all, context, mark);
  const std::optional<Measure> failures = FailuresOf(result, context);
  if (!failures) return std::nullopt;
  RowFault fault{
      .result = &result,
      .where = trace.where,
      .checked = And(trace.where, trace.failures ? trace.measures.front().filter : nullptr),
      .fails = Marked(*failures, trace, mark),
      .reason = ReasonOf(result),
  };
  if (failures->kind == Measure::Kind::kKeyCounts) fault.repeated_key = failures->args;
  AddTestedCells(trace.rule, *failures, context, fault);
  return fault;
}

ExprPtr RowLevelResultOf(const RuleResult& result, const BindContext& context, const Marker& mark) {
  if (!result.trace || result.status == Verdict::kError) return nullptr;
  const RuleTrace& trace = *result.trace;
  const RowDemand demand = DemandOf(trace.rule);
  if (demand == RowDemand::kNothing) {
    if (!JudgesRows(trace.rule)) return nullptr;
    const std::optional<RowFault> fault = FaultOf(result, context, mark);
    return fault ? Predicate("not", {fault->fails}) : Literal(Value::Boolean(true));
  }
  // Unlike the metric, this takes keys that are all null for repeats of one another.
  ExprPtr passes =
      demand == RowDemand::kUniqueKey
          ? Predicate("not", {Marked({Measure::Kind::kKeyCounts, trace.measures.front().args},
                                     trace, mark)})
          : PassesConstraint(trace, context);
  if (!trace.where) return passes;
  const Arguments& arguments = std::get<MetricRule>(trace.rule.body).arguments;
  const bool is_null = arguments.Text("filtered_row_outcome") == "NULL";
  return Predicate("if", {trace.where, passes,
                          Literal(is_null ? Value::Null(TypeId::kBoolean) : Value::Boolean(true))});
}

}  // namespace fireline
