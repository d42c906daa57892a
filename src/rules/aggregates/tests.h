#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rules/constant.h"

namespace fireline {

// The tests of a whole column or table that no single metric and its bounds can state.

/// Holds a column's distinct values against a set.
struct DistinctValuesTest {
  enum class Relation { kWithin, kContains, kEquals };

  Relation relation = Relation::kWithin;
  std::optional<std::vector<Constant>> members;  ///< If not set, it only reports.
  bool as_times = false;
};

struct ModeTest {
  std::vector<Constant> members;
  bool allows_ties = false;
};

struct QuantileRangesTest {
  struct Range {
    double quantile = 0;
    std::optional<double> low;
    std::optional<double> high;
  };

  std::vector<Range> ranges;
  double relative_error = 0;
};

/// Bounds the Kullback-Leibler divergence of a column from shares of values or of bins.
struct DivergenceTest {
  std::vector<Constant> values;
  std::vector<double> edges;    ///< In place of `values`; one more than the weights.
  std::vector<double> weights;  ///< Empty to hold the column against itself.
  std::optional<std::pair<double, double>> tail_weights;
  double tail_holdout = 0;      ///< The share that is kept for what the weights leave out.
  double internal_holdout = 0;  ///< The share that is kept for bins of no weight.
  std::optional<double> threshold;
};

/// The column's declared type is one of these, as Spark, pandas or SQL names it.
struct DeclaredTypeTest {
  std::optional<std::vector<std::string>> names;  ///< If not set, it only reports.
};

/// Case matters in these three.
struct ColumnOrderTest {
  std::optional<std::vector<std::string>> names;  ///< If not set, it only reports.
};

struct ColumnSetTest {
  std::vector<std::string> names;
  bool allows_extra = false;
};

struct ColumnPositionTest {
  int position = 0;  ///< From the end, if it is negative.
};

/// Two queries give the same rows, in any order.
struct QueryMatchTest {
  std::string base;
  std::string comparison;
  double mostly = 1;
};

struct AggregateRule {
  std::variant<DistinctValuesTest, ModeTest, QuantileRangesTest, DivergenceTest, DeclaredTypeTest,
               ColumnOrderTest, ColumnSetTest, ColumnPositionTest, QueryMatchTest>
      test;
};

}  // namespace fireline
