#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fireline/value.h"

namespace fireline {

/// What a rule saw beyond its outcome, for the report of Great Expectations.
struct Observation {
  using Facts = std::vector<std::pair<std::string, Value>>;

  Facts facts;  ///< Under that report's names, such as `observed_value`.

  // For a row rule with a listing.
  std::int64_t rows = 0;  ///< Those that the rule passes over too.
  /// The first failing rows: the rule's columns, then the listing's. Not set if none were asked
  /// for.
  std::optional<std::vector<std::vector<Value>>> listed;
  std::vector<std::string> listed_names;
};

}  // namespace fireline
