#pragma once

#include <cstdint>
#include <string>

#include "agent/config.h"
#include "expr/dialect.h"
#include "fireline/report.h"
#include "rules/suite.h"

namespace fireline::agent {

struct AssertionResult {
  Verdict status = Verdict::kError;
  bool refused = false;  ///< By the read-only guard.
  std::string name;      ///< The name and the message are for people.
  std::string message;
  Json result;          ///< As in a result of Great Expectations.
  Json exception_info;  ///< The same.
};

/// Whether it is a null, uniqueness, range or regex check, or counts the rows.
bool SuitsTrino(const Assertion& assertion);

/// The rule for an assertion, once it has passed the guard. Local files take Spark's dialect.
Result<Rule> RuleOf(const Assertion& assertion, const TableConfig& table, Dialect dialect,
                    std::int64_t now);

/// What SparkDQAgent would report, given the result of `RuleOf`'s rule.
AssertionResult ResultOf(const Assertion& assertion, const RuleResult& result);
/// The same for a `custom_sql` rule that selects so many rows.
AssertionResult ResultOfCount(const Assertion& assertion, std::int64_t rows);
/// The same for an assertion that could not be run.
AssertionResult ResultOf(const Assertion& assertion, const Error& error);

}  // namespace fireline::agent
