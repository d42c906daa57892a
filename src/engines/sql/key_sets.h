#pragma once

#include <string>
#include <vector>

#include "engines/sql/relation.h"
#include "metrics/measure.h"

namespace fireline {

/// A measure that groups rows by its arguments, as SQL. Its queries call the groups' keys
/// `g0, g1, …`, the arguments `k0, k1, …`, and a number of rows `n`.
struct KeySet {
  std::vector<std::string> group_sql;
  std::vector<std::string> key_sql;
  std::vector<std::string> groups;
  std::vector<std::string> keys;
  std::string from_where;

  /// For neighbours, the rows are those out of order and the key is the value.
  static Result<KeySet> Of(const Measure& measure, const Relation& relation, const ExprPtr& where);

  /// The group and key of each row.
  [[nodiscard]] std::string Rows(bool distinct = false) const;
  /// Each distinct group and key, with `n`. `weight` is the aggregate that gives it.
  [[nodiscard]] std::string Counted(const std::string& weight = "count(*)") const;
  /// The rows of `Counted` whose keys are not among those of `known`, a query of `r0, r1, …`.
  [[nodiscard]] std::string Unmatched(const std::string& known) const;

  /// The same set, of only the rows whose key is repeated.
  [[nodiscard]] KeySet Repeated() const;

  // Queries for people to run, which give whole rows.
  [[nodiscard]] std::string WholeRows(const Relation& relation) const;
  [[nodiscard]] std::string RowsWithUnmatchedKeys(const std::string& known, bool null_safe) const;
};

}  // namespace fireline
