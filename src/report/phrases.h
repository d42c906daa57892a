#pragma once

#include <string>
#include <vector>

#include "fireline/report.h"

namespace fireline {

// What the reports for people say alike. Each string is one line, safe for a terminal.

/// Failures first, then errors, warnings and the rest; within each, the suite's order.
std::vector<const RuleResult*> WorstFirst(const Report& report);

/// A row rule's share as a percentage, or a metric; empty if there is no value.
std::string ValuePhrase(const RuleResult& result);

/// `expected 900 to 1100` for a rule that passed against its history, or why a rule was skipped.
/// Empty for any other.
std::string HistoryPhrase(const RuleResult& result);

/// A sentence for each of a rule's slices, or one that says that it has none.
std::vector<std::string> SlicePhrases(const RuleResult& result);

/// A sentence for each folder of rows.
std::vector<std::string> OutputPhrases(const Report& report);

/// Why a rule did not pass: its message with examples, its failed groups, its slices and its hint.
std::vector<std::string> Explanation(const RuleResult& result);

/// `12 rules on 336,776 rows: 9 passed, 2 failed, 1 warning`
std::string SummaryPhrase(const Report& report);

/// `PASS`, `WARN`, `FAIL` or `ERROR`.
std::string StatusLabel(RunStatus status);
/// One of those, or `SKIP`.
std::string StatusLabel(const RuleResult& result);

}  // namespace fireline
