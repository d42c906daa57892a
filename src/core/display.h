#pragma once

#include <optional>
#include <span>
#include <string>

#include "fireline/value.h"

namespace fireline {

// Values as people read them in a sentence. Programs get them whole, in JSON.

/// A measured value: `336,776`, `6.89538`. `digits` is how many of a double's are significant.
std::string DisplayMetric(const Value& value, int digits = 6);

/// `900 to 1100`, `at least 900` or `exactly 3`. An end that is not set is open.
std::string DisplayRange(std::optional<double> low, std::optional<double> high);

/// A cell: `2400`, `'N0EGMQ'`, `(carrier = 'UA', flight = 207)`.
std::string DisplayCell(const Value& value);

/// A struct's fields: `carrier = 'UA', flight = 207`.
std::string DisplayFields(const Value& fields);

/// `97.55%`, with as many digits as it takes not to round to 0% or 100%.
std::string DisplayPercent(double share);

/// `a, b, c`, ending in `and 4 more` if there are many.
std::string DisplayList(std::span<const std::string> items, std::size_t most = 6);

}  // namespace fireline
