#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sync/target.h"

namespace fireline::sync {

/// How the source's rows go into the target.
struct Fit {
  std::int64_t rows = 0;
  std::vector<TargetColumn> columns;    ///< In the source's order.
  std::vector<std::string> selections;  ///< For each, the Spark SQL that gives its cells.
  std::vector<std::string> warnings;    ///< What the target's types will lose.
};

/// Counts a Spark query's rows, and in the same scan the cells that ClickHouse would change without
/// a word. Values that it would clamp or wrap are an error.
Result<Fit> FitColumns(SqlSession& spark, const std::string& query, const TargetFacts& target,
                       const TableDesign& design);

}  // namespace fireline::sync
