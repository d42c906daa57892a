#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "expr/binder.h"
#include "fireline/report.h"
#include "rules/suite.h"

namespace fireline {

/// Gives a column that is true for the rows that a measure of failures finds: those that a count
/// counts, that have a repeated key, that are out of order, or that a lookup misses.
using Marker = std::function<ExprPtr(Measure)>;

/// Which rows break a rule, and why. A null pointer stands for every row.
struct RowFault {
  const RuleResult* result = nullptr;
  ExprPtr where;    ///< The rule's own filter.
  ExprPtr checked;  ///< The rows that it applies to.
  ExprPtr fails;    ///< Never null on any row.
  std::string reason;
  std::vector<std::pair<std::string, ExprPtr>> cells;  ///< Those that it tests, by name.
  std::set<std::size_t> columns;                       ///< The columns that hold them.
  std::vector<ExprPtr> repeated_key;                   ///< If rows fail together, for sharing it.
};

/// Nothing if no row can be at fault: the rule judges the table as a whole, found no failing row,
/// or could not be evaluated. A constraint of a Deequ suite counts if it holds whenever all rows
/// pass it. A row fails `all_of` for any such part, and `any_of` for failing every part.
std::optional<RowFault> FaultOf(const RuleResult& result, const BindContext& context,
                                const Marker& mark);

/// Deequ's row-level result of a rule: true, false or null for each row. A null pointer if the
/// rule has none.
ExprPtr RowLevelResultOf(const RuleResult& result, const BindContext& context, const Marker& mark);

/// Whether a rule judges single rows, or would if it could be evaluated.
bool JudgesRows(const Rule& rule);

}  // namespace fireline
