#pragma once

#include <vector>

#include "core/schema.h"
#include "metrics/measure.h"

namespace fireline {

/// Both sides of a lookup, bound so that each pair of keys has one type.
struct LookupKeys {
  Measure own;
  std::vector<ExprPtr> other;
};

/// Two keys are compared as text if either is text, so `007` is not 7.
Result<LookupKeys> MatchLookupKeys(const Measure& lookup, const Schema& own, const Schema& other);

}  // namespace fireline
