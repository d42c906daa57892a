#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/parameters.h"
#include "rules/suite.h"

namespace fireline {

/// One of Deequ's analyzers with its arguments, which is what a metric is known by there.
struct DeequAnalyzer {
  struct Options {
    std::string null_behaviour = "Ignore";
    std::string filtered_row_outcome = "TRUE";

    bool operator==(const Options&) const = default;
  };

  std::string name;                  ///< Its class: `StandardDeviation`, `KLLSketch`.
  std::vector<std::string> columns;  ///< A pair is in Deequ's order: the numerator comes first.
  /// Under the names of a suite's rule: `quantile`, `pattern`, `instance`, `predicate`, `sql`.
  /// Numbers are doubles, and a list is an array of them. One that is left out has its default.
  std::map<std::string, Value, std::less<>> parameters;
  std::optional<std::string> where;
  std::optional<Options> options;

  /// As Scala prints it, defaults included: `Completeness(id,None,None)`.
  [[nodiscard]] std::string Display() const;
};

/// The class of the analyzer that a suite knows by `key`; empty if there is none.
std::string_view DeequClassOf(std::string_view key);

/// The analyzer that gives a rule's metrics. Freshness and schema rules have none. A row rule is
/// Completeness, Uniqueness or else Compliance, whose predicate is a sentence unless the rule has
/// one in SQL.
std::optional<DeequAnalyzer> AnalyzerOf(const Rule& rule);

/// The rule that reports an analyzer's metrics, with no condition yet. A usage error if the
/// analyzer is unknown, or lacks a column or a parameter.
Result<Rule> RuleOf(const DeequAnalyzer& analyzer, const Parameters& parameters = {});

/// An analyzer and what it gave in one run.
struct AnalyzerMetrics {
  DeequAnalyzer analyzer;
  std::vector<Metric> metrics;      ///< Flattened, as in the report. A failure has no value.
  bool differs_from_deequ = false;  ///< Whether the rule's options give another value.
};

/// Each of a report's analyzers once, in the suite's order. Rules with `by` are left out, since
/// Deequ has no groups.
std::vector<AnalyzerMetrics> MetricsByAnalyzer(const Report& report);

}  // namespace fireline
