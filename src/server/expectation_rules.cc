#include "server/expectation_rules.h"

#include "server/route.h"

namespace fireline::server {

std::vector<Rule> RulesOf(const TableSuite& suite) {
  std::vector<Rule> rules;
  for (const Assertion& assertion : suite.assertions) rules.push_back(RuleOf(assertion));
  return rules;
}

Rule RuleOf(const Assertion& assertion) {
  Rule rule{.key = assertion.type, .body = UnsupportedRule{}, .definition = assertion.kwargs};
  if (const auto column = TextIn(repository::ParseJson(assertion.kwargs), "column")) {
    rule.columns = {*column};
    rule.name = fmt::format("{} of {}", assertion.type, *column);
  }
  return rule;
}

}  // namespace fireline::server
