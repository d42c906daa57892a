#pragma once

#include <string>
#include <string_view>

#include "engines/sql/relation.h"
#include "metrics/measure.h"

namespace fireline {

/// Rises in the order in which Spark reads the rows.
inline constexpr std::string_view kReadingPlaceSql =
    "monotonically_increasing_id() AS fireline_place";

/// How a server finds the rows that a neighbours measure counts, apart from its filter. On Spark
/// the rows must have the column of `kReadingPlaceSql`.
struct NeighbourSql {
  std::string previous;  ///< A window that adds the value before each row's, as a column.
  std::string breaks;    ///< Over that column: true for the rows that are out of order.

  /// `name` is for the column. Rows that differ in `applies`, if it is given, are no neighbours.
  static Result<NeighbourSql> Of(const Measure& neighbours, const Relation& relation,
                                 const std::string& name, const std::string& applies = "");
};

/// `FROM … WHERE …`, for the rows that the measure counts among those where `where` is true.
Result<std::string> FromRowsOutOfOrder(const Measure& neighbours, const Relation& relation,
                                       const ExprPtr& where);

}  // namespace fireline
