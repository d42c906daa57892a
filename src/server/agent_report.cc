#include "server/agent_report.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "rules/judge.h"
#include "rules/metric_identity.h"
#include "rules/rule_ids.h"
#include "server/agent_outcome.h"
#include "server/expectation_rules.h"

namespace fireline::server {
namespace {

/// A result with the rule that it is of.
struct RuledResult {
  const Json* sent;
  std::size_t position;  ///< In the suite, or past its end.
  Rule rule;
  std::string id;
};

/// For a result that names no entry of the suite, from what it says of itself.
Result<Rule> RuleOfStray(const Json& sent, std::int64_t at) {
  const Json& config = MemberOf(MemberOf(sent, "run_event"), "expectation_config");
  const Json entry = {
      {"expectation_type",
       TextIn(config, "expectation_type").value_or(*TextIn(sent, "assertion_name"))},
      {"kwargs", MemberOf(config, "kwargs")}};
  return FIRELINE_TRY(RulesOf('[' + entry.dump() + ']', at)).front();
}

/// The place of the assertion that a result names, unless the result is of another type.
std::size_t PositionOf(const Json& sent, const std::vector<Assertion>& assertions,
                       const std::set<std::size_t>& taken) {
  const auto named = std::ranges::find(
      assertions, IntegerIn(sent, "assertion_mapping_id").value_or(0), &Assertion::id);
  if (named == assertions.end() || !EqualsIgnoreCase(named->type, *TextIn(sent, "assertion_name")))
    return assertions.size();
  // Of entries that are alike, the agent names only the first.
  const auto twin = std::find_if(named, assertions.end(), [&](const Assertion& each) {
    return !taken.contains(&each - assertions.data()) && each.type == named->type &&
           each.kwargs == named->kwargs;
  });
  return twin - assertions.begin();
}

Result<std::vector<RuledResult>> WithRules(const Json& results, const TableSuite& suite,
                                           std::int64_t at) {
  const std::vector<Rule> rules = FIRELINE_TRY(RulesOf(suite.document, at));
  RuleIds ids;
  std::vector<std::string> rule_ids;
  rule_ids.reserve(rules.size());
  for (const Rule& rule : rules) rule_ids.push_back(ids.Next(rule));

  // A stray result may be of an entry that the suite has since lost, and keeps the id that it had.
  RuleIds stray_ids;
  std::set<std::size_t> taken;
  std::vector<RuledResult> ruled;
  for (const Json& sent : results) {
    const std::size_t position = PositionOf(sent, suite.assertions, taken);
    if (position < rules.size()) {
      taken.insert(position);
      ruled.push_back({&sent, position, rules[position], rule_ids[position]});
    } else {
      Rule rule = FIRELINE_TRY(RuleOfStray(sent, at));
      ruled.push_back({&sent, position, std::move(rule)});
    }
  }
  std::ranges::stable_sort(ruled, {}, &RuledResult::position);
  std::set<std::string> used;
  for (RuledResult& each : ruled) {
    while (each.id.empty() || !used.insert(each.id).second) each.id = stray_ids.Next(each.rule);
  }
  return ruled;
}

/// The table's rows, if the result shows them.
std::optional<std::int64_t> RowsShownBy(const Json& sent) {
  const Json& event = MemberOf(sent, "run_event");
  if (!MemberOf(MemberOf(MemberOf(event, "expectation_config"), "kwargs"), "row_condition")
           .is_null())
    return std::nullopt;
  const bool counts_rows = TextIn(sent, "assertion_name")->starts_with("expect_table_row_count_");
  return IntegerIn(MemberOf(event, "result"), counts_rows ? "observed_value" : "element_count");
}

}  // namespace

Refusable<Report> ReportOfResults(const Json& results, const TableSuite& suite, std::int64_t at) {
  // It would be kept as a run that passed.
  if (results.empty()) return Refuse(400, "results is empty");
  for (std::size_t i = 0; i < results.size(); ++i)
    FIRELINE_TRY(CheckResult(results[i], fmt::format("results[{}]", i)));
  Report report{.suite = suite.name};
  std::set<std::string> reported;
  std::int64_t unanswered = std::ssize(suite.assertions);
  for (const auto& [sent, position, rule, id] : FIRELINE_TRY(WithRules(results, suite, at))) {
    Judgement judgement = JudgementOfResult(*sent, rule);
    const RuleResult& result = report.results.emplace_back(
        RuleResult{std::move(judgement.outcome), id, NameOf(rule), rule.key, rule.columns,
                   rule.severity, rule.where ? rule.where->text : "", rule.hint});
    for (Metric& metric : judgement.metrics) {
      metric.where = result.where;
      if (reported.insert(IdentityOf(metric)).second) report.metrics.push_back(std::move(metric));
    }
    report.status = std::max(report.status, StatusOf(result));
    report.rows = std::max(report.rows, RowsShownBy(*sent).value_or(0));
    if (position < suite.assertions.size()) --unanswered;
  }
  if (unanswered > 0) {
    report.notes.push_back(fmt::format("the agent sent no result for {} of the suite",
                                       Counted(unanswered, "expectation")));
  }
  return report;
}

}  // namespace fireline::server
