#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/read_options.h"
#include "fireline/value.h"

namespace fireline {

enum class Severity { kError, kWarning };

enum class Verdict {
  kPass,
  kFail,   ///< The data broke the rule.
  kError,  ///< The rule could not be evaluated.
  kSkipped,
};

/// From best to worst.
enum class RunStatus { kPass, kWarn, kFail, kError };

/// The values that a metric's history allows, ends included. An end that is not set is open.
struct ExpectedRange {
  std::optional<double> low;
  std::optional<double> high;
};

/// How some rows fared under a rule.
struct Outcome {
  Verdict status = Verdict::kPass;
  std::optional<Value> value;  ///< A row rule's share of passing rows, or a rule's metric.
  std::optional<std::int64_t> checked_rows;  ///< For a row rule: the rows that it applies to.
  std::optional<std::int64_t> failing_rows;
  /// The first distinct failing values; structs, if the rule reads several columns.
  std::vector<Value> examples;
  std::string message;
  std::optional<ExpectedRange> expected;  ///< For a rule that was judged against history.
  std::optional<std::size_t> metric;      ///< Where `value` is in `Report::metrics`, if it is.
};

struct GroupResult : Outcome {
  Value group;  ///< A struct of the rule's `by` columns.
};

/// Rows in which a rule's failures concentrate.
struct Slice {
  std::string condition;  ///< Spark SQL, in which `_file` is the source's file.
  std::vector<std::string> columns;
  std::int64_t rows = 0;  ///< Of those that the rule applies to.
  std::int64_t failing_rows = 0;
  double share = 0;      ///< Of the rule's failures.
  double row_share = 0;  ///< Of the rows that it applies to.

  /// How many times as often as on the whole a row fails there.
  [[nodiscard]] double Lift() const { return share / row_share; }
};

struct RuleTrace;

struct RuleResult : Outcome {
  std::string id;  ///< The same in every run of the same rule.
  std::string name;
  std::string rule;  ///< Its key in a suite, such as `between`.
  std::vector<std::string> columns;
  Severity severity = Severity::kError;
  std::string where;
  std::string hint;
  std::string failing_query;  ///< For a failed row rule on a server: SQL for its failing rows.
  std::optional<std::vector<GroupResult>> groups;  ///< For a rule with `by`.
  std::shared_ptr<const RuleTrace> trace;  ///< Opaque. Null if no rule of the suite gave this.
  /// If the rule was explained, the best first; none if nothing stands out.
  std::optional<std::vector<Slice>> slices;
  std::vector<Value> example_rows;  ///< Failing rows as structs, with `CheckOptions::illustrate`.
};

/// A metric in one run of its history.
struct TrendPoint {
  std::int64_t at = 0;  ///< Microseconds since 1970.
  double value = 0;
  std::optional<ExpectedRange> expected;
  bool failed = false;
};

/// A measured value under Deequ's names.
struct Metric {
  std::string entity;  ///< `Dataset`, `Column` or `Multicolumn`.
  std::string instance;
  std::string name;
  std::optional<Value> value;
  std::string error;  ///< Why there is no value.
  std::string where;
  std::optional<Value> group;
  /// What else tells it from a metric of the same names, such as a pattern; mostly empty.
  std::string variant;
  /// A digest of the group's key, which ties it to other runs even if `group` is only a number.
  std::string group_id;
  std::vector<TrendPoint> trend;  ///< Oldest first, with `CheckOptions::illustrate` and a store.
};

/// A folder of rows that a check wrote.
struct WrittenRows {
  std::string kind;  ///< `quarantine`, `clean`, `records` or `row-results`.
  std::string path;
  std::int64_t rows = 0;
};

struct Report {
  RunStatus status = RunStatus::kPass;
  std::string suite;
  std::string source;
  /// Where the source is, to find it in lineage: a whole path, a URL or a table. Empty for a query.
  std::string location;
  std::string engine;
  std::int64_t rows = 0;
  std::vector<std::string> columns;  ///< As the source spells them, which a suite need not.
  std::optional<ReadOptions> read;   ///< How a text source was read.
  std::vector<RuleResult> results;   ///< One for each rule, in the suite's order.
  std::vector<Metric> metrics;
  std::vector<std::string> notes;
  std::vector<WrittenRows> outputs;
  std::optional<std::vector<Value>>
      row_results;  ///< A struct for each row, if they were asked for.
};

/// The best status that a run with this result can have.
RunStatus StatusOf(const RuleResult& result);

std::string_view ToString(Severity severity);
std::string_view ToString(Verdict verdict);
std::string_view ToString(RunStatus status);

std::string RenderJson(const Report& report);
/// Deequ's check results and success metrics, as one JSON object.
std::string RenderDeequ(const Report& report);
/// The suite result of Great Expectations.
std::string RenderGx(const Report& report);
std::string RenderJunit(const Report& report);
std::string RenderMarkdown(const Report& report);
/// One page that needs no other file.
std::string RenderHtml(const Report& report);
/// For a terminal, with ANSI colours if asked.
std::string RenderTable(const Report& report, bool colour = false);

}  // namespace fireline
