#pragma once

#include <functional>
#include <string>

#include "engines/sql/relation.h"
#include "metrics/state.h"

namespace fireline {

/// A query for one measure that cannot share a scan.
struct OwnQuery {
  std::string sql;
  std::function<Result<GroupedStates>(const ResultRows&)> decode;
  bool has_examples = false;  ///< Otherwise an `ExamplesQuery` must fetch them.
};

/// For any such measure but a query. `known` is a lookup's query of the keys that it knows.
Result<OwnQuery> OwnQueryFor(const Measure& measure, const Relation& relation, const ExprPtr& where,
                             const std::string& known);

/// `query` is a user's, made fit by `EmbedQuery`. It knows the rows as `primary`.
Result<OwnQuery> CustomQuery(const std::string& query, const Relation& relation,
                             const ExprPtr& where);

}  // namespace fireline
