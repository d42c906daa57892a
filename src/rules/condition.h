#pragma once

#include <string>
#include <vector>

#include "rules/constant.h"

namespace fireline {

struct Condition {
  enum class Relation { kAtLeast, kAtMost, kEquals, kAbove, kBelow, kNotEquals };

  Relation relation = Relation::kEquals;
  Constant bound;
};

/// A double within one part in 10^12 of the bound is equal to it.
bool Holds(const Value& value, Condition::Relation relation, const Value& bound);

/// For conditions whose bounds are numbers.
bool AllHold(double number, const std::vector<Condition>& conditions);

/// `at least 1 and below 5`
std::string StateConditions(const std::vector<Condition>& conditions);

}  // namespace fireline
