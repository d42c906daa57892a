#pragma once

#include <optional>
#include <utility>

#include "fireline/profile.h"

namespace fireline {

// Guesses at what a column stands for, from its name and its profile. They only ever decide which
// rules are worth a trial.

/// Named like `id`, `order_key` or `invoiceNo`.
bool IsNamedAsIdentifier(const ColumnProfile& column);

/// Whether tomorrow's values will be other than today's: dates in any spelling and their parts,
/// the numbers of batches, and serial numbers.
bool MovesWithTime(const ColumnProfile& column);

/// For a part of a date or time, such as `month`: the values that it can ever have.
std::optional<std::pair<int, int>> CalendarRange(const ColumnProfile& column);

}  // namespace fireline
