#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "rules/aggregates/planning.h"

namespace fireline::aggregates {

/// A test of distinct values is refused past this many, on every engine alike.
inline constexpr std::size_t kMostDistinctValues = 100'000;

struct CountedValues {
  std::map<Value, std::int64_t>
      counts;  ///< Without null; the most frequent, if there are too many.
  bool is_whole = true;
  std::vector<Value> members;  ///< The test's own values, as the column's type.
  bool shows_cells = true;
};

/// Counts the values of the rule's column, and has `judge` give the verdict.
Planned CountValues(const Rule& rule, std::span<const Constant> members, bool as_times,
                    const RuleContext& context,
                    std::function<Judgement(const CountedValues&)> judge);

/// The error of a test that needs every value of a column that has too many.
Judgement TooManyValues();

}  // namespace fireline::aggregates
